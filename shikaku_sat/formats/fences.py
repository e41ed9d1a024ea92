"""Markdown's code fences, as chats and issue trackers put them around a puzzle."""

import re

_FENCE = re.compile(r"[ \t]{0,8}(?:```++|~~~++)[\w+-]{0,30}[ \t]*+")
# Two words, or one with a colon or a full stop.
_SENTENCE = re.compile(r"[^\W\d_xX]{2,30}(?:[:.!]|[ ,']{1,3}[^\W\d_xX])")


def unfenced(text: str) -> str:
    """The fences and the prose outside them become blank lines, so that messages keep their line numbers.

    Anything else outside them stays, since it may be a size or another puzzle.
    """
    if "```" not in text and "~~~" not in text:
        return text
    lines, inside = text.split("\n"), False
    if not any(map(_FENCE.fullmatch, lines)):
        return text
    for index, line in enumerate(lines):
        if _FENCE.fullmatch(line):
            lines[index], inside = "", not inside
        elif not inside and _is_prose(line):
            lines[index] = ""
    return "\n".join(lines)


def _is_prose(line: str) -> bool:
    from shikaku_sat.formats import links

    is_code = line.lstrip().startswith(("{", "[[", "pzprv3")) or links.is_link(line)
    return not is_code and bool(_SENTENCE.search(line) or re.match(r"#+ [^\W\d_xX]", line))
