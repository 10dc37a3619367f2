"""A method of the API for each kind of study, made from its options."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any, get_origin

from chat_db.studies import study_class
from chat_db.studies.core.questions import Option
from chat_db.studies.core.runs import Result

if TYPE_CHECKING:
    from chat_db.api import Api


def study_method(kind: str) -> Callable[..., Result]:
    """A method with the study's options for its parameters."""
    study = study_class(kind)
    parameters = [Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)]
    for name, field in study.options().items():
        place: Any = Parameter.POSITIONAL_OR_KEYWORD if name == study.argument else Parameter.KEYWORD_ONLY
        default, annotation = Parameter.empty if field.is_required() else field.default, field.annotation
        if name == study.argument and get_origin(annotation) is list:
            place, annotation = Parameter.VAR_POSITIONAL, str
        parameters.append(Parameter(name, place, default=default, annotation=annotation))
    parameters.append(Parameter("name", Parameter.KEYWORD_ONLY, default=None, annotation=str | None))
    signature = Signature(sorted(parameters, key=lambda each: each.kind), return_annotation=Result)

    def method(self: "Api", *arguments: Any, **options: Any) -> Result:
        _, *named = signature.bind_partial(self, *arguments).arguments.items()
        return self.study(kind, **dict(named), **options)

    helps = [f"{name}: {Option.of(name, field).explained()}" for name, field in study.options().items()]
    method.__name__, method.__doc__ = kind, "\n".join([study.question(), "", *helps])
    method.__signature__ = signature  # type: ignore[attr-defined]
    return method
