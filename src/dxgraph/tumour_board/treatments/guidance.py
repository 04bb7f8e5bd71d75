"""Finding the guideline sentences that name a treatment for a site and setting. It needs no embedding model."""

import re
from functools import lru_cache

from dxgraph.core.evidence import Citation
from dxgraph.core.settings import Settings
from dxgraph.retrieval.index import open_index
from dxgraph.retrieval.library import BUNDLED_NOTES
from dxgraph.tumour_board.extraction.prose import Prose
from dxgraph.tumour_board.staging.stage_groups import Tumour
from dxgraph.tumour_board.tables import table
from dxgraph.tumour_board.treatments.regimens import Regimen, regimens_in

PASSAGES = 25
_ADVISED_AGAINST = re.compile(
    r"\b(?:not (?:be )?(?:recommended|offer|use|give|indicated|advised)|avoid|no role|do not)"
)
_passage = lru_cache(maxsize=256)(Prose)  # each patient meets the same ones


def options_for(settings: Settings, tumour: Tumour, setting: str) -> list[tuple[Regimen, Citation]]:
    """Find the regimens for a tumour and setting, best passage first. A passage's heading must name the setting."""
    words = table("treatment_settings")
    notes = settings.model_copy(update={"guidelines": settings.guidelines or BUNDLED_NOTES})  # not a plug-in's
    index = open_index(notes, by_meaning=False)
    hits = index.search(f"{words['sites'][tumour.site]['query']} {words['settings'][setting]['query']}", PASSAGES)
    site, about = words["sites"][tumour.site]["words"], words["settings"][setting]["words"]
    options = []
    for hit in hits:
        title = index.library[hit.source].title
        headed = _settings_in(hit.section)
        if re.search(site, _first_naming_a_site(hit.section, title, hit.text)):
            for sentence in _passage(hit.text).sentences:
                named = headed or _settings_in(sentence.words)
                if about in named and _fits(sentence.words, tumour):
                    citation = Citation(source=hit.source, quote=sentence.quote.removeprefix("- "))
                    options += [(regimen, citation) for regimen in regimens_in(sentence.quote)]
    return options


def _settings_in(text: str) -> list[str]:
    """The patterns that match, where the longer of two overlapping matches wins: "resected early" is not "early"."""
    patterns = [entry["words"] for entry in table("treatment_settings")["settings"].values()]
    found = [(match.span(), words) for words in patterns for match in re.finditer(rf"\b(?:{words})\b", text.lower())]
    return [
        pattern
        for (start, end), pattern in found
        if not any(other[0] <= start and end <= other[1] and other != (start, end) for other, _ in found)
    ]


def _first_naming_a_site(*texts: str) -> str:
    sites = "|".join(entry["words"] for entry in table("treatment_settings")["sites"].values())
    return next((text.lower() for text in texts if re.search(sites, text.lower())), "")


def _fits(words: str, tumour: Tumour) -> bool:
    kinds = {kind for kind in ("squamous", "adenocarcinoma") if kind in words}
    return not _ADVISED_AGAINST.search(words) and (not kinds or not tumour.histology or tumour.histology in kinds)
