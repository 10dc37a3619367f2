"""A kind of study as a form asks it, from its declared options."""

from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from chat_db.store import relations
from chat_db.studies.core.study import Study


@dataclass(frozen=True)
class Option:
    name: str
    prompt: str | None  # only the options that make the question have one
    help: str
    takes: str  # what it `picks`; or else choice, flag, number or text
    many: bool
    count: int | None  # if it takes just so many
    required: bool
    default: Any
    unset: str | None  # what it means to leave it empty
    choices: dict[str, str]  # each with its meaning

    @classmethod
    def of(cls, name: str, field: FieldInfo) -> "Option":
        declared: Any = field.json_schema_extra
        kinds = {field.annotation, *get_args(field.annotation)}
        picks, choices = declared["picks"], declared["choices"] or {}
        if get_origin(field.annotation) is Literal:
            choices = choices or dict.fromkeys(get_args(field.annotation), "")
        if picks == "family":
            choices = {
                name: each.description.partition(". ")[0] for name, each in relations.families().items()
            }
        plain = "flag" if bool in kinds else "number" if kinds & {int, float} else "text"
        return cls(
            name,
            declared["prompt"],
            field.description or "",
            picks if picks not in (None, "family") else "choice" if choices else plain,
            get_origin(field.annotation) is list,
            declared["count"],
            field.is_required(),
            None if field.is_required() else field.default,
            declared["unset"],
            choices,
        )

    def explained(self) -> str:
        """Its help for those who type it."""
        parts = [
            self.help,
            f"{'Any' if self.many else 'One'} of {', '.join(self.choices)}." * (self.takes == "choice"),
            "A part is WORK@FROM..TO." * (self.takes == "work"),
            "May be repeated." * (self.many and not self.choices and not self.count),
            f" [default: {self.unset}]" * bool(self.unset),
        ]
        return " ".join(filter(None, parts))


@dataclass(frozen=True)
class Question:
    kind: str
    words: str
    purpose: str
    method: str
    limits: str
    options: list[Option]
    study: type[Study]

    @classmethod
    def of(cls, study: type[Study]) -> "Question":
        options = [Option.of(name, field) for name, field in study.options().items()]
        return cls(
            study.__name__.lower(),
            study.question(),
            study.purpose,
            study.method,
            study.limits,
            options,
            study,
        )
