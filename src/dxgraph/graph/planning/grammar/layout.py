"""A section as blocks: paragraphs of sentences, nested lists, tables and fenced blocks. All text stays verbatim."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

# No real sentence is longer. The cap bounds the work on one statement, so that reading takes linear time.
LONGEST = 1200
DEEPEST = 6

_BULLET = re.compile(
    r"\s*(?:[-*+•▪◦‣–]|[A-H]-?\d[.)]|\(?(\d{1,2}|[a-zA-H]|[ivx]{2,4}|I{1,3}|IV|V)[.)])\s+(?:\[[ x]\] |"
    r"[A-H]-?\d[.)]? (?=[A-Z]))?"
)
_SIGNED = re.compile(r"[+−–-]\d[.\d]* +[A-Z]")  # "+1 Active cancer"
_BARE_LINES = re.compile(
    r"(?<![^\n]\n)^(?:(?![A-H][.)] |[IV]+\. )(?:\*\*)?[A-Z][^\n|\t]{2,70}(?<![.:,;])(?<!\*\*)(?:\n|\Z)){3,}(?!\S)",
    re.MULTILINE,
)
_TABLE_RULE = re.compile(r"[\s|:+=-]+")
_FENCE = re.compile(r"^[ \t]*(```|~~~)[ \t]*(\w*)[^\n]*\n(.*?)(?:^[ \t]*\1[ \t]*$|\Z)", re.MULTILINE | re.DOTALL)
_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bal)(?<!\bvs)(?<!\bapprox)(?<!\bcf)(?<!\b[A-Z](?=\. [a-z]))"
    r"(?<!^\*\*\w)[.!?][\"”’)*_]{0,3}(?=\s)"
)
_UNFINISHED = re.compile(
    r"(?:[,(<>=≥≤–-]|\b(?:a|an|the|of|or|and|is|are|in|on|by|for|to|than|with|at|if|when|as|from))$", re.IGNORECASE
)


@dataclass
class Paragraph:
    text: str

    @property
    def introduces(self) -> bool:
        """Whether it runs on into the block after it."""
        return not self.text.rstrip("*_ ").endswith((".", "!", "?", ".)"))


@dataclass
class Item:
    text: str
    marker: str = ""  # its number or letter
    children: list["Item"] = field(default_factory=list)


@dataclass
class ItemList:
    items: list[Item]
    text: str


@dataclass
class Table:
    rows: list[list[str]]  # of equal length, the header first
    lines: list[str]
    has_rule: bool  # a line of dashes marks its first row as a header
    text: str


@dataclass
class Fence:
    language: str
    text: str


Block = Paragraph | ItemList | Table | Fence


@dataclass
class _Lines:
    kind: str  # prose, item or table
    lines: list[str]


def blocks(text: str) -> list[Block]:
    """Split a section's Markdown or plain text into blocks."""
    found: list[Block] = []
    start = 0
    for fence in _FENCE.finditer(text):
        found += [*_unfenced(text[start : fence.start()]), Fence(fence[2].lower(), fence[3].strip())]
        start = fence.end()
    return found + _unfenced(text[start:])


def sentences(paragraph: str) -> Iterator[str]:
    """Yield a paragraph's sentences."""
    start = 0
    for end in [*(match.end() for match in _SENTENCE_END.finditer(paragraph)), len(paragraph)]:
        sentence, start = paragraph[start:end], end
        yield from filter(None, map(str.strip, sentence.splitlines() if len(sentence) > LONGEST else [sentence]))


def _with_bullets(text: str) -> str:
    """Give bullets to three or more short lines in a row that are no sentences: they are a list that lost them."""
    return _BARE_LINES.sub(lambda lines: re.sub(r"(?m)^(?=\S)", "- ", lines[0]), text)


def _unfenced(text: str) -> list[Block]:
    text = _with_bullets(text)
    found: list[Block] = []
    parents: list[tuple[int, Item]] = []
    is_bare_list = False
    for group in _grouped(text):
        body, last = "\n".join(group.lines), found[-1] if found else None
        # Word and PDF lists often lose their bullets, so fragments after a lead-in are its items, until real prose.
        is_led = is_bare_list or (isinstance(last, Paragraph) and last.text.rstrip("*_ ").endswith(":"))
        is_bare_list = is_led and group.kind == "prose" and not body.rstrip("*_ ").endswith((".", ":"))
        if group.kind == "table":
            found.append(_table(group.lines))
        elif group.kind == "prose" and not is_bare_list:
            found.append(Paragraph(body.strip()))
        else:
            if not isinstance(last, ItemList):
                found.append(last := ItemList([], ""))
                parents = []
            bullet, indent = _BULLET.match(body), len(body) - len(body.lstrip())
            item = Item(body[bullet.end() :].strip(), bullet[1] or "") if bullet else Item(body.strip())
            parents = [parent for parent in parents if parent[0] < indent][:DEEPEST]
            (parents[-1][1].children if parents else last.items).append(item)
            parents.append((indent, item))
            last.text = f"{last.text}\n{body}".strip()
    return found


def _grouped(text: str) -> Iterator[_Lines]:
    group = None
    for line in text.splitlines():
        line = re.sub(r"^> (?!\s*[\d.])|^>$", "", line)
        is_row = line.lstrip().startswith("|") or " | " in line or "\t" in line.strip()
        kind = "item" if _BULLET.match(line) or _SIGNED.match(line) else "table" if is_row else "prose"
        if group and line.strip() and _continues(group, line, kind):
            group.lines.append(line)
            continue
        if group:
            yield group
        group = _Lines(kind, [line]) if re.search(r"\w", line) or kind == "table" else None
    if group:
        yield group


def _continues(group: _Lines, line: str, kind: str) -> bool:
    if group.kind == "table":
        return kind == "table" or bool(_TABLE_RULE.fullmatch(line))
    previous, start = group.lines[-1].rstrip(), line.lstrip(" *_")[:2]
    if kind != "prose" or (group.kind == "item" and line[0].isupper()):
        return False
    if previous.endswith(".") or _UNFINISHED.search(previous[-8:]):
        return True
    # A wrapped sentence goes on in lower case. A capital after a value starts the next entry of a bare list.
    is_entry = previous.endswith(":") or re.match(r"[^:.]{1,30}: ", line)
    return not (is_entry or (start != start.lower() and any(map(str.isdigit, previous[-12:]))))


def _table(lines: list[str]) -> Table:
    kept = [line.strip() for line in lines if not _TABLE_RULE.fullmatch(line)]
    rows = [re.split(r"(?<!\\)\||\t+", line.removeprefix("|").removesuffix("|")) for line in kept]
    width = max(map(len, rows), default=0)
    cells = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows]
    return Table(
        cells,
        kept,
        [bool(_TABLE_RULE.fullmatch(line)) for line in lines[:2]] == [False, True],
        "\n".join(lines).strip(),
    )
