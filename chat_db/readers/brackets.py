"""Dropping what an editor put in brackets."""

import re

_LETTER = "א-ת\u0591-\u05c7"
_OTHERS = r"()\[\]{}⟨⟩<>\n"
_PAIRS = [r"\(\)", r"\[\]", r"\{\}", "⟨⟩", "<>"]
_INNERMOST = re.compile(
    "|".join(f"{pair[: len(pair) // 2]}[^{_OTHERS}]*{pair[len(pair) // 2 :]}" for pair in _PAIRS)
)
_FEW_LETTERS = "((?:[א-ת][\u0591-\u05c7]*){1,4})"
_RESTORED = re.compile(rf"(?<=[{_LETTER}])\[{_FEW_LETTERS}\]|\[{_FEW_LETTERS}\](?=[א-ת])")
_DOUBTED = re.compile(rf"(?<=[{_LETTER}])\(((?:[א-ת][\u0591-\u05c7]*){{1,2}})\)(?=[א-ת])")
_DEEPEST = 10


def drop_brackets(text: str) -> str:
    """The text without what stands in brackets that close on the same line.

    Letters bracketed inside a word stay: without them, אנ[כ]י would be another word.
    """
    text = _DOUBTED.sub(r"\1", _RESTORED.sub(r"\1\2", text))
    for _ in range(_DEEPEST):
        text, dropped = _INNERMOST.subn(" ", text)
        if not dropped:
            break
    return text
