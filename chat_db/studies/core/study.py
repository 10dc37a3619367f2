"""A study's options, from which its command, its method of `Warehouse` and its entry in a study file follow.

Every command loads the options of all studies, so those import neither a learner nor a data frame.
"""

from abc import ABC, abstractmethod
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.store import relations
from chat_db.store.inputs import Inputs

AUTHORSHIP_FAMILIES = ["non-content-words"]  # it reads all of the analysis that the verifier's families do


def option(
    default: Any,
    help: str,
    metavar: str | None = None,
    *aliases: str,
    prompt: str | None = None,
    picks: Literal["work", "author", "fragment", "label", "family", "filter", "file"] | None = None,
    choices: dict[str, str] | None = None,
    count: int | None = None,
    unset: str | None = None,
    **limits: Any,
) -> Any:
    """A field of a study. A default of `...` makes it required, and the limits are pydantic's.

    A form puts it first if it has a `prompt`, and lists what it `picks` from, or its `choices` with their meanings.
    A list may take a fixed `count`. `unset` says what is done without it.
    """
    shown = {"metavar": metavar, "aliases": list(aliases), "prompt": prompt, "unset": unset}
    extra: dict[str, Any] = shown | {"picks": picks, "choices": choices, "count": count}
    return Field(default, description=help, json_schema_extra=extra, **limits)


def _family(name: str) -> str:
    if name not in relations.families():
        raise ValueError(f"There are no features '{name}'. {did_you_mean(name, relations.families())}")
    return name


def _families(given: list[str]) -> list[str]:
    names = [name.strip().lower() for each in given for name in each.split(",") if name.strip()]
    return list(dict.fromkeys(map(_family, names or [""])))


Keyword = Annotated[str, AfterValidator(lambda given: given.strip().lower())]  # the same in any letter case
Names = Annotated[list[str], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]
Family = Annotated[Keyword, AfterValidator(_family)]
Families = Annotated[Names, AfterValidator(_families)]


def features(*default: str) -> Any:
    return option(list(default), "What to count.", "A,B", picks="family")


class Study(BaseModel, ABC):
    """The fields are all that is needed to repeat a study, and the docstring is its command's help: first the question.

    Beside it in its folder, run.py has `run(study, corpus, findings)`, and exhibits.py has
    `exhibits(study, tables)`, which shows a run from its stored results alone.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    argument: ClassVar[str | None] = None  # the field that is given without its name
    flags_its_argument: ClassVar[bool] = False  # on the command line, it is given with its name all the same
    purpose: ClassVar[str] = ""  # what it needs and gives, for one who chooses among the questions
    method: ClassVar[str]  # a paragraph for reports
    limits: ClassVar[str]

    where: str | None = option(None, 'A filter on documents, e.g. "died < 1500".', "SQL", picks="filter")
    seed: int = option(0, "The same seed gives the same numbers.", ge=0, lt=2**32)

    @classmethod
    def parse(cls, options: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(options)
        except ValidationError as invalid:
            error = invalid.errors()[0]
            name = str(error["loc"][0]) if error["loc"] else ""
            cause = error["msg"].removeprefix("Value error, ").rstrip(".") + "."
            if error["type"] == "extra_forbidden":
                cause = f"There is no such option. {did_you_mean(name, cls.model_fields)}"
            raise ChatDbError(f"Option '{name}': {cause}" if name else cause) from invalid

    @classmethod
    def options(cls) -> dict[str, Any]:
        """The fields, with those that every study has last."""
        return dict(sorted(cls.model_fields.items(), key=lambda each: each[0] in Study.model_fields))

    @classmethod
    def question(cls) -> str:
        return str(cls.__doc__).splitlines()[0]

    def asked(self) -> str:
        """The question with its own names."""
        return self.question()

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    def title(self) -> str:
        """The words of its default name."""
        return self.kind

    @abstractmethod
    def inputs(self) -> Inputs:
        """All that it reads. Refresh reruns the study when any of it changes."""
