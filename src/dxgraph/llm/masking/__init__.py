"""Masking names, record numbers, dates of birth and contact details before text goes to a model."""

from collections.abc import Iterable, Set

from dxgraph.core.settings import Settings

__all__ = ["mask_identifiers", "names_in"]


def names_in(texts: Iterable[str], settings: Settings | None = None) -> set[str]:
    """Return the words of each person's name in the texts, to mask them in other texts of the same case."""
    return {word for text in texts for word in _find(text, frozenset(), settings)[1]}


def mask_identifiers(text: str, names: Set[str] = frozenset(), settings: Settings | None = None) -> str:
    """Return the text with `[NAME]`, `[ID]`, `[DOB]`, `[PHONE]`, `[EMAIL]` and `[ADDRESS]` in place of what they hide.

    `names` are those from the case's other texts. `settings` say whether the name model may be downloaded.
    """
    parts: list[str] = []
    position = 0
    for start, end, label in sorted(_find(text, names, settings)[0], key=lambda span: (span[0], -span[1])):
        is_continued = parts and parts[-1] == f"[{label}]" and text[position:start] in (" ", " #")
        if start >= position and not is_continued:
            parts += [text[position:start], f"[{label}]"]
        position = max(position, end)
    return "".join(parts) + text[position:]


def _find(text: str, known: Set[str], settings: Settings | None) -> tuple[list[tuple[int, int, str]], set[str]]:
    """The spans to mask, and the words of the names."""
    # Imported late: a run without a model would spend its start-up on these patterns and word lists.
    from dxgraph.llm.masking.addresses import find_addresses, whole_address
    from dxgraph.llm.masking.fields import find_table_cells
    from dxgraph.llm.masking.fragments import find_fragments
    from dxgraph.llm.masking.names import Names
    from dxgraph.llm.masking.ner import entity_recogniser
    from dxgraph.llm.masking.numbers import find_numbers, numbers_after

    spans = [*find_table_cells(text), *find_numbers(text), *find_addresses(text)]
    names = Names(text, spans, known, entity_recogniser(settings))
    spans += names.spans()
    spans = [whole_address(text, span) if span.label == "ADDRESS" else span for span in spans]
    spans += [*numbers_after(text, spans)]
    return [*spans, *find_fragments(text, spans)], names.words
