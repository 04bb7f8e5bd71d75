import json
import zlib

import numpy as np
import pytest

from benchmarks.retrieval import hit_rates, read_queries
from dxgraph.core.errors import InputError, SetupError
from dxgraph.core.settings import load_settings
from dxgraph.retrieval.encoder import MAX_TOKENS, _load_tokenizer, condense, load_encoder
from dxgraph.retrieval.index import PASSAGE_CHARACTERS, GuidelineIndex, open_index
from dxgraph.retrieval.library import load_library


class Trigrams:
    """Embeds spelling, so it finds misspelt words that BM25 cannot, and records what it was asked for."""

    name = "trigrams"

    def __init__(self):
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        vectors = np.zeros((len(texts), 512), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            vector[[zlib.crc32(text[at : at + 3].encode()) % 512 for at in range(len(text))]] = 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.fixture
def settings(tmp_path):
    folder = tmp_path / "guidelines"
    (folder / "eye").mkdir(parents=True)
    (folder / "eye/angle.md").write_text("# Angle\n\n## Tests\n\nUse gonioscopy.\n\n## Care\n\nOffer laser iridotomy.")
    (folder / "valve.html").write_text("<h1>Valves</h1><p>A narrowed aortic valve can be replaced.</p>")
    return load_settings(guidelines=folder, cache_dir=tmp_path / "cache")


def index_with(settings, encoder=None):
    return GuidelineIndex(load_library(settings.guidelines), encoder, settings)


def embedded_by_a_search(settings):
    encoder = Trigrams()
    assert index_with(settings, encoder).search("gonioscopy")[0].section == "Tests"
    return encoder.seen[:-1]


def test_keywords_alone(settings):
    index = index_with(settings)
    assert [(hit.source, hit.section) for hit in index.search("lasers")] == [("eye/angle.md", "Care")]
    assert index.search("zebra") == index.search("the ?") == []


def test_either_ranker_can_find_a_passage(settings):
    index = index_with(settings, Trigrams())
    assert index.search("iridottomy", method="bm25") == []
    hits = index.search("iridottomy", top=2)
    assert hits[0].section == "Care"
    assert hits == sorted(hits, key=lambda hit: -hit.score) and len(hits) <= 2


def test_only_changed_sources_are_embedded_again(settings):
    assert len(embedded_by_a_search(settings)) == 3
    assert embedded_by_a_search(settings) == []
    (settings.guidelines / "valve.html").write_text("<h1>Valves</h1><p>A leaking valve can be repaired.</p>")
    (again,) = embedded_by_a_search(settings)
    assert "leaking" in again


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:300], lambda data: data[:400] + b"!" + data[401:]]
)
def test_a_damaged_cache_is_rebuilt(settings, damage):
    embedded_by_a_search(settings)
    for path in settings.cache_dir.rglob("*.npz"):
        path.write_bytes(damage(path.read_bytes()))
    assert len(embedded_by_a_search(settings)) == 3
    assert embedded_by_a_search(settings) == []


def test_a_cache_that_cannot_be_written(settings, caplog):
    settings.cache_dir.write_text("a file, where a folder is wanted")
    assert len(embedded_by_a_search(settings)) == 3
    assert caplog.text.count("Cannot write") == 1


def test_long_sections_are_cut_between_sentences_and_lose_nothing(settings):
    text = " ".join(f"This is sentence {number}." for number in range(200))
    (settings.guidelines / "long.txt").write_text(text)
    pieces = [passage.text for passage in index_with(settings).passages if passage.source == "long.txt"]
    assert " ".join(pieces) == text
    assert all(piece.endswith(".") and len(piece) <= PASSAGE_CHARACTERS for piece in pieces)


def test_an_unreadable_file_is_left_out_with_a_warning(settings, caplog):
    (settings.guidelines / "broken.pdf").write_bytes(b"%PDF-1.4 cut short")
    assert set(load_library(settings.guidelines)) == {"eye/angle.md", "valve.html"}
    assert "broken.pdf" in caplog.text
    assert list(load_library(settings.guidelines / "valve.html")) == ["valve.html"]


def test_bad_input(settings, tmp_path):
    (tmp_path / "empty").mkdir()
    for location, message in [("absent", "no guideline folder"), ("empty", "No guideline can be read")]:
        with pytest.raises(InputError, match=message):
            load_library(tmp_path / location)
    for query, top in [(" ", 5), ("laser", 0)]:
        with pytest.raises(InputError):
            index_with(settings).search(query, top)


@pytest.mark.parametrize(("offline", "attempts"), [(True, 0), (False, 1)])
def test_without_the_model_search_goes_on_with_a_warning(settings, monkeypatch, caplog, offline, attempts):
    asked = []
    caplog.set_level("INFO", "dxgraph")

    def unreachable(*name, local_files_only, **options):
        asked.extend([] if local_files_only else [name])
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *name, **options: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", unreachable)
    assert open_index(settings.model_copy(update={"offline": offline})).search("valve")[0].source == "valve.html"
    assert len(asked) == caplog.text.count("Fetching") == attempts
    assert "BM25" in caplog.text


def test_a_model_that_does_not_load_is_an_error_and_no_fallback(settings, monkeypatch, tmp_path):
    (tmp_path / "damaged").write_text("{")
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *name, **options: str(tmp_path / "damaged"))
    with pytest.raises(SetupError, match="embedding model cannot be loaded"):
        open_index(settings)


def test_the_installed_tokenizers_truncates_and_does_not_pad(tmp_path):
    padding = {"direction": "Right", "pad_to_multiple_of": None, "pad_id": 0, "pad_type_id": 0, "pad_token": "?"}
    definition = {
        "version": "1.0",
        "truncation": {"direction": "Right", "max_length": 4, "strategy": "LongestFirst", "stride": 0},
        "padding": padding | {"strategy": {"Fixed": 4}},
        "added_tokens": [],
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {"type": "WordPiece", "vocab": {"?": 0, "rim": 1}, "unk_token": "?"}
        | {"continuing_subword_prefix": "##", "max_input_chars_per_word": 100},
    }
    (tmp_path / "tokenizer.json").write_text(json.dumps(definition))
    tokenizer = _load_tokenizer(tmp_path / "tokenizer.json")
    assert [list(tokenizer.encode("rim " * count).ids) for count in (2, 999)] == [[1, 1], [1] * MAX_TOKENS]


def test_only_long_texts_are_condensed():
    assert condense("Is the rim thin?") == "Is the rim thin?"
    assert condense("The rim is thin, at 0.1. " * 20 + "Refer.") == "rim thin 0.1 refer"


@pytest.mark.slow
def test_minilm_finds_a_passage_by_its_meaning(settings):
    online = settings.model_copy(update={"offline": False})
    index = index_with(online, load_encoder(online))
    assert index.search("cardiac surgery", method="bm25") == []
    assert index.search("cardiac surgery")[0].source == "valve.html"


@pytest.mark.slow
def test_the_right_document_is_in_the_top_five(shared_data):
    index = open_index(load_settings(guidelines=shared_data / "guidelines/docs"))
    queries = read_queries(shared_data / "guidelines")
    assert hit_rates(index, queries, "fused")["Document in top 5"] >= 0.96
    assert hit_rates(index, queries, "bm25")["Document in top 5"] >= 0.92
    assert hit_rates(index, queries, "embeddings")["Document in top 5"] >= 0.85


def test_an_index_is_kept_until_a_file_changes(settings):
    first = open_index(settings, by_meaning=False)
    assert open_index(settings, by_meaning=False) is first
    note = settings.guidelines / "eye/angle.md"
    note.write_text(note.read_text().replace("gonioscopy", "pachymetry"))  # of the same length
    assert open_index(settings, by_meaning=False).search("pachymetry")[0].source == "eye/angle.md"
    note.unlink()
    assert open_index(settings, by_meaning=False).search("pachymetry") == []
