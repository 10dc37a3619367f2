"""A command for each kind of study, made from its options."""

import inspect
from typing import Annotated, Any, get_origin

import typer
from pydantic.fields import FieldInfo

from chat_db.cli.app import app, open_warehouse
from chat_db.cli.terminal import show_result
from chat_db.studies import KINDS, study_class
from chat_db.studies.core.questions import Option
from chat_db.studies.core.study import Study, option


def _parameter(name: str, field: FieldInfo, is_argument: bool) -> inspect.Parameter:
    """The study itself checks the values, so what is no number or flag is passed on as text."""
    shown: Any = field.json_schema_extra
    kind: Any = field.annotation if field.annotation in (int, float, bool) else str
    kind = list[kind] if get_origin(field.annotation) is list else kind
    default = (
        inspect.Parameter.empty if field.is_required() else None if field.default == [] else field.default
    )
    help = Option.of(name, field).explained()
    if is_argument:
        declared = typer.Argument(help=help, metavar=shown["metavar"])
    else:
        flags = ["--" + name.replace("_", "-"), *shown["aliases"]]
        declared = typer.Option(*flags, help=help, metavar=shown["metavar"])
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, declared]
    )


def _add_command(kind: str, study: type[Study]) -> None:
    def command(context: typer.Context, **options: Any) -> None:
        given = {name: value for name, value in options.items() if value is not None}
        show_result(open_warehouse(context).study(kind, charts=True, **given))

    fields = study.options() | {"name": option(None, "The name to save the study under.")}
    parameters = [inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context)]
    parameters += [
        _parameter(name, field, name == study.argument and not study.flags_its_argument)
        for name, field in fields.items()
    ]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    app.command(kind, help=study.__doc__)(command)


for _kind in KINDS:
    _add_command(_kind, study_class(_kind))
