"""Lists that are not laid out as lists: labelled paragraphs, counted-off sentences and tables of two sides."""

import re
from dataclasses import replace
from itertools import groupby

from dxgraph.graph.planning.grammar import layout
from dxgraph.graph.planning.grammar.comparisons import Bounds, are_bands, find_comparisons
from dxgraph.graph.planning.grammar.groups import person_at
from dxgraph.graph.planning.grammar.rewording import clean
from dxgraph.graph.planning.grammar.tables import Entry
from dxgraph.graph.planning.grammar.tokens import tokenise
from dxgraph.graph.planning.grammar.verdicts import Topic
from dxgraph.graph.planning.words import NUMBER_WORDS, any_of

ORDINAL = re.compile(
    r"(?:(?:In the (?:first|second|third|fourth|other)|(?:First|Second|Third|Fourth)(?:ly)?|Finally|Lastly),|"
    r"(?:One|Another|The (?:first|second|third|fourth|other|last))(?: (?:route|way|group))? (?:is|requires|needs))"
    r"(?: that)? "
)
_ASKING = re.compile(r"^(?:Is|Are|Was|Were|Has|Have|Does|Do|Did) (?:there (?:been )?|the patient (?:have |had )?)?")
_PAIR_WORD = re.compile(r"^\W*(?:either|or)\b\W*", re.IGNORECASE)
_BARRED = any_of(r"absent|exclu\w+|ruled out|not")
_BOLD_LABEL = re.compile(
    r"\*\*(?:(?:part|criterion|feature|step|component|group|arm|route) \w+\b|\(?(?:[A-E1-5]|I{1,3}|IV|V)[.)])[^*]*\*\*",
    re.IGNORECASE,
)
_LEADS_TO_A_DEFINITION = re.compile(r"(?:defin|diagnos).*\?|(?i:defined|diagnosed|confirmed) (?:at|as|by|when|if)$")
_LABELLED_LIMIT = re.compile(
    r"(?i)(?:(?P<no>without|no|not on)|after|with|on|during|in|for|"
    r")\b ?(?:an? )?(?P<name>[a-z][a-z, -]*): (?P<rest>.*\d.*)"
)
_THE_REST = re.compile(r"(?i)(?:every|any)\w+ else|(?:all|any) other|otherwise")
_NEEDED = any_of(r"must|required|inclusions?|essential|needed")


def counted_off(sentences: list[str]) -> range:
    """The places of the sentences that open with "First", "Second" and so on, if the one before gives their number."""
    places = [at for at, text in enumerate(sentences) if ORDINAL.match(text)]
    if not (1 < len(places) < 5 and places[0] and places[-1] - places[0] + 1 == len(places)):
        return range(0)
    number = list(NUMBER_WORDS)[len(places)]
    is_announced = any_of(rf"{number}|{len(places)}|both|either").search(sentences[places[0] - 1])
    return range(places[0], places[-1] + 1) if is_announced else range(0)


def asked_in_turn(sentences: list[str]) -> range:
    """The places of three or more questions in a row after a lead-in, which are a checklist."""
    places = [at for at, text in enumerate(sentences) if text.endswith("?")]
    is_run = len(places) > 2 and places[0] and places[-1] - places[0] + 1 == len(places)
    return range(places[0], places[-1] + 1) if is_run else range(0)


def as_item(sentence: str) -> str:
    """Return the criterion that "First, A" or "Is there A?" states."""
    return _ASKING.sub("", sentence).removesuffix("?") if sentence.endswith("?") else ORDINAL.sub("", sentence)


def with_pairs_nested(items: list[layout.Item]) -> list[layout.Item]:
    """Make one item of "EITHER A" and the "OR B" after it, where they stand among criteria that are all needed."""
    words = [(clean(item.text).lower().split() or [""])[0].strip(":") for item in items]
    start = next((at for at in range(1, len(items) - 1) if words[at : at + 2] == ["either", "or"]), 0)
    if not start:
        return items
    end = next((at for at in range(start + 1, len(items)) if words[at] != "or"), len(items))
    sides = [
        item.children[0]
        if len(item.children) == 1 and len(item.text.split()) == 1
        else replace(item, text=_PAIR_WORD.sub("", item.text))
        for item in items[start:end]
    ]
    return [*items[:start], layout.Item("either of these", children=sides), *items[end:]]


def rows_by_topic(table: layout.Table, condition: Topic) -> list[tuple[str, str]]:
    """The rows of a table of topics, such as "Definition" and "Treatment". Only the definition's can state criteria."""
    rows = [(clean(row[0]), row[1], line) for row, line in zip(table.rows, table.lines, strict=True) if len(row) == 2]
    defines = [condition.is_defining_label(topic) or bool(_LEADS_TO_A_DEFINITION.search(topic)) for topic, _, _ in rows]
    if not any(defines[table.has_rule :]):
        return []
    return [
        (f"{'Definition:' if is_own else 'Usually'} {text}", line)
        for is_own, (_, text, line) in list(zip(defines, rows, strict=True))[table.has_rule :]
    ]


def label_of(text: str) -> str:
    """The words in bold that open a paragraph, which serve as its heading."""
    label = re.match(r"\*\*([^*]{1,40}?)(?:[:.?]\*\*|\*\*[:.])", text)
    return label[1] if label else ""


def run_of_lists(blocks: list[layout.Block], at: int) -> list[layout.Block]:
    """The list that a paragraph introduces, and what continues its sentence after that list."""
    lists = (layout.ItemList, layout.Table)
    paragraph, following = blocks[at], blocks[at + 1 :]
    if not (isinstance(paragraph, layout.Paragraph) and paragraph.introduces and following):
        return []
    if not isinstance(following[0], lists):
        return []
    run: list[layout.Block] = [following[0]]
    for block in following[1:]:
        if isinstance(block, layout.Paragraph):
            goes_on = re.match(
                r"[\W_]*(?:(?i:and|or|plus|together with)|unless|but|provided|with|UNLESS|BUT|WITH)\b", block.text
            )
            if not goes_on or len(list(layout.sentences(block.text))) > 1:
                break
        elif not (isinstance(block, lists) and isinstance(run[-1], layout.Paragraph) and run[-1].introduces):
            break
        run.append(block)
    return run


def with_parts_listed(blocks: list[layout.Block]) -> list[layout.Block]:
    """Make a list of paragraphs that open with a label such as "**Part A**"."""
    kept: list[layout.Block] = []
    parts: layout.ItemList | None = None
    counted = [
        block
        for block in blocks
        if isinstance(block, layout.Paragraph) and re.match(r"\*\*[^*]+\*\* ?[:–—-]|\*\*[^*]+[:.]\*\* \S", block.text)
    ]
    number = list(NUMBER_WORDS)[min(len(counted), 12)]
    if len(counted) < 2 or not any(
        re.search(rf"\b(?:{number}|{len(counted)}|either|both) \w+(?: \w+)?[.:]", block.text)
        for block in blocks
        if block not in counted
    ):
        counted = []
    for block in blocks:
        is_title = isinstance(block, layout.Paragraph) and re.fullmatch(r"\*\*[A-E1-5][.)][^*:]+\*\*", block.text)
        is_part = isinstance(block, layout.Paragraph) and (_BOLD_LABEL.match(block.text) or block in counted)
        if isinstance(block, layout.Paragraph) and is_part and not is_title:
            if parts is None:
                kept.append(parts := layout.ItemList([], ""))
            parts.items.append(layout.Item(block.text))
            parts.text = f"{parts.text}\n\n{block.text}".strip()
        elif parts and isinstance(block, layout.ItemList) and not parts.items[-1].children:
            parts.items[-1].children = block.items
            parts.text += f"\n\n{block.text}"
        elif (
            isinstance(block, layout.Paragraph)
            and block.text[0].islower()
            and kept
            and isinstance(kept[-1], layout.ItemList)
        ):
            first, *others = layout.sentences(block.text)  # its first sentence ends the one that leads to the list
            kept += [layout.Paragraph(text) for text in (first, " ".join(others)) if text]
        else:
            parts = None
            kept.append(block)
    return kept


def with_bands_listed(blocks: list[layout.Block]) -> list[layout.Block]:
    """Make a list of paragraphs that each open with a label and its band of one scale: "Small: <10 mm"."""

    def band(block: layout.Block) -> Bounds | None:
        text = clean(block.text) if isinstance(block, layout.Paragraph) else ""
        found = find_comparisons(text[: layout.LONGEST]) if re.match(r"[\w -]{1,30}?(?::| \(| —)", text) else []
        return next((own.bounds for own in found if not own.bounds.is_bare and own.start < 60), None)

    kept: list[layout.Block] = []
    for is_band, group in groupby(blocks, key=lambda block: band(block) is not None):
        run = list(group)
        if is_band and are_bands([band(block) for block in run]):
            run = [layout.ItemList([layout.Item(own.text) for own in run], "\n\n".join(own.text for own in run))]
        kept += run
    return kept


def needed_and_barred(table: layout.Table) -> list[layout.Block]:
    """Two columns such as "Must be present" and "Must be absent", as the two lists of one sentence."""
    titles = [clean(title) for title in table.rows[0]] if table.rows else []
    if (
        len(table.rows) < 2
        or len(titles) != 2
        or not _NEEDED.search(titles[0])
        or _BARRED.search(titles[0])
        or not _BARRED.search(titles[1])
    ):
        return []
    needed, barred = (
        layout.ItemList([layout.Item(cell) for cell in column if cell], table.text)
        for column in zip(*table.rows[1:], strict=True)
    )
    return [needed, layout.Paragraph("and none of the following:"), barred]


def with_groups_named(entries: list[Entry]) -> list[Entry]:
    """Take the labels of single limits for groups, if one is "Everyone else" or denies the other: "Without surgery"."""
    found = [label for entry in entries if (label := _LABELLED_LIMIT.fullmatch(clean(entry.text)))]
    if len(found) < max(len(entries), 2) or any(re.search(r" (?:and|or|plus) (?!\w+$)", own["rest"]) for own in found):
        return entries
    is_pair = len({own["name"].lower() for own in found}) == 1 and [bool(own["no"]) for own in found].count(True) == 1
    if not (is_pair or _THE_REST.match(found[-1]["name"])):
        return entries
    return [replace(entry, text=f"for {_whom(own)}: {own['rest']}") for entry, own in zip(entries, found, strict=True)]


def _whom(label: re.Match[str]) -> str:
    if _THE_REST.match(label["name"]):
        return "everyone else"
    is_person = not label["no"] and person_at(tokenise(label["name"])) is not None
    return label["name"] if is_person else f"patients {'without' if label['no'] else 'with'} {label['name']}"
