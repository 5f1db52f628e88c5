"""The interface of every engine, and the names of the built-in ones."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import ClassVar, NamedTuple

from glossweave.models import prices
from glossweave.models.calls import Reply, Request
from glossweave.models.limits import Limits
from glossweave.settings import Settings
from glossweave.terms.term import Term
from glossweave.text.languages import Language

# name: (module, class). Any other name is a chat model's.
_BUILT_IN = {"local": ("local.engine", "LocalTranslator"), "pseudo": ("pseudo", "PseudoTranslator")}
REASONING_ROOM = 4000  # output tokens to allow a model that is known to reason


class Draft(NamedTuple):
    text: str
    doubt: str = ""


class Engine:
    """What a run needs to know of an engine before it is loaded."""

    chats: ClassVar[bool]  # whether it can also analyse, review, edit and revise
    translates: ClassVar[bool] = True  # False if it only imitates a translation
    tries: ClassVar[int] = 1  # how many ways it has to try a segment
    notice: ClassVar[str] = ""  # said once when it is about to draft

    def __init__(self, name: str, settings: Settings) -> None:
        self.name, self.settings = name, settings

    @classmethod
    def require(cls, source: Language | None, target: Language) -> None:
        """Raise `InputError` unless it can translate between these languages."""


class Translator(Engine, ABC):
    """An engine that only drafts, on this machine and for free."""

    chats = False

    @abstractmethod
    def translate(
        self, texts: Sequence[str], target: Language, terms: Sequence[Term], attempt: int
    ) -> list[Draft]:
        """Draft tagged texts. It blocks, and several threads may call it at once."""


class ChatEngine(Engine, ABC):
    """An engine that answers prompts. Its requests go through the gateway."""

    chats = True
    tries = 4

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(name, settings)
        self.limits = Limits(prices.context_window(name, settings))
        self.overridden: set[str] = set()  # what the user asked for and the model cannot do

    @abstractmethod
    def identity(self, request: Request) -> object:
        """The endpoint, model and parameters that decide the reply."""

    @abstractmethod
    async def send(self, request: Request, cap: int) -> Reply:
        """Try a request once. A provider's error is raised as it comes."""

    def allowance(self, request: Request) -> int:
        """Output tokens to allow for reasoning."""
        return 0

    def drop_parameter(self, complaint: str, sent_at: float) -> bool:
        """Stop sending the parameter that a provider's error names. False if trying again cannot help."""
        return False

    def note_no_temperature(self) -> None:
        if (self.settings.temperature, self.settings.reviewer_temperature) != (None, None):
            self.overridden.add(f"{self.name} takes no temperature, so none was sent")

    def secrets(self) -> Iterable[str]:
        """What must never be shown, should the provider echo it."""
        given = (self.settings.api_key, *self.settings.extra_headers.values())
        return [secret.get_secret_value() for secret in given if secret]


def engine_class(name: str) -> type[Engine]:
    if name not in _BUILT_IN:
        return ChatEngine
    module, attribute = _BUILT_IN[name]
    found: type[Engine] = getattr(import_module(f"{__package__}.{module}"), attribute)
    return found


def chats(name: str) -> bool:
    return name not in _BUILT_IN


def is_imitation(model: str) -> bool:
    """Whether text by this model only looks translated."""
    return not engine_class(model).translates
