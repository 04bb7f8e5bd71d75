"""The board's report as a Word file to edit. Each claim has a number that leads to its quote at the end."""

import io
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import docx
from docx.shared import Cm, Pt
from docx.text.paragraph import Paragraph
from PIL import Image, ImageDraw

from dxgraph.core.board import Statement
from dxgraph.core.evidence import Citation, Evidence, Figure
from dxgraph.core.files import atomic_path
from dxgraph.core.result import Result
from dxgraph.reports.review import describe_review
from dxgraph.tumour_board.report.contents import DISCLAIMER, contents_of, lab_remarks, shown_category

Support = Sequence[Evidence | Citation]
_USED_STYLES = re.compile(
    r"(?:Normal|Title|Heading [12]|Caption|Footer)(?: Char)?|Default Paragraph Font|Normal Table|No List"
    r"|List (?:Bullet|Number)(?: [23])?|Light List Accent 1"
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@cache
def _template() -> bytes:
    """python-docx's own, without the styles that are not used: it reads through them all for each paragraph."""
    document = docx.Document()
    for style in list(document.styles):
        if not _USED_STYLES.fullmatch(style.name):
            style.delete()
    for key, relation in list(document.part.rels.items()):
        if relation.reltype.endswith("stylesWithEffects"):  # a copy of them, for Word 2010
            document.part.drop_rel(key)
    document.styles["Normal"].font.name, document.styles["Normal"].font.size = "Calibri", Pt(10.5)
    document.save(stream := io.BytesIO())
    return stream.getvalue()


class _Writer:
    def __init__(self) -> None:
        self.document = docx.Document(io.BytesIO(_template()))
        self.bullet = self.document.styles["List Bullet"]
        self.quotes: dict[tuple[str, str], int] = {}

    def say(self, paragraph: Paragraph, text: str, support: Support = ()) -> None:
        paragraph.add_run(_NOT_IN_XML.sub(" ", text))
        keys = [(str(item.source), item.quote) for item in support if item.quote]
        if numbers := sorted({self.quotes.setdefault(key, len(self.quotes) + 1) for key in keys}):
            paragraph.add_run(" " + ",".join(map(str, numbers))).font.superscript = True

    def section(self, heading: str, statements: Sequence[Statement], level: int = 1) -> None:
        if statements:
            self.document.add_heading(heading, level)
        for statement in statements:
            paragraph = self.document.add_paragraph(style=self.bullet)
            self.say(
                paragraph, statement.text + (" (language model)" if statement.by_model else ""), statement.evidence
            )

    def table(self, heading: str, columns: Sequence[str], rows: Iterable[tuple[Sequence[str], Support]]) -> None:
        if not (rows := list(rows)):
            return
        self.document.add_heading(heading, 1)
        table = self.document.add_table(0, len(columns), "Light List Accent 1")
        for texts, support in [(columns, ()), *rows]:
            for index, (cell, text) in enumerate(zip(table.add_row().cells, texts, strict=True)):
                self.say(cell.paragraphs[0], text, support if index == 1 else ())


def write_word(result: Result, folder: Path, path: Path) -> None:
    """Write the report to `path`. `folder` holds the result's pictures."""
    contents, writer = contents_of(result), _Writer()
    board, document = contents.board, writer.document
    document.core_properties.author, document.core_properties.comments = "dxgraph", ""
    document.sections[0].footer.paragraphs[0].text = DISCLAIMER
    writer.say(document.add_heading(level=0), f"Tumour board: {result.id}")
    writer.say(document.add_heading(level=1), result.verdict)
    for sentence in filter(None, [result.error, *result.rationale, *describe_review(result)]):
        writer.say(document.add_paragraph(), sentence)
    writer.section("Warnings", contents.alerts)
    staging = (
        ((finding.label or finding.name, shown_category(finding), finding.reason or ""), finding.evidence)
        for finding in contents.staging
    )
    writer.table("Staging", ("", "Category", "Remark"), staging)
    writer.table(
        "Treatment options",
        ("Option", "Status", "Drugs", "Why"),
        [
            (
                (option.name, option.status, ", ".join(option.drugs), option.reason),
                [*option.evidence, *option.citations],
            )
            for option in result.treatments
        ],
    )
    writer.section("Work-up still missing", [Statement(text=item) for item in board.missing_workup])
    writer.section("Differential", board.differential)
    for heading, statements in board.sections.items():
        writer.section(heading, statements)
    for figure in result.figures:
        if figure.image:
            document.add_picture(_drawn(figure, folder / figure.image), width=Cm(7))
            writer.say(document.add_paragraph(style="Caption"), figure.title)
    labs = (
        ((row.test, row.shown, row.flag or "", row.taken or "", lab_remarks(row)), row.evidence)
        for row in contents.latest_labs
    )
    writer.table("Latest laboratory results", ("Test", "Result", "Flag", "Date", "Remark"), labs)
    if writer.quotes:
        document.add_heading("Sources", 1)
    for (source, quote), number in list(writer.quotes.items()):
        writer.say(document.add_paragraph(), f"{number}. {source}: “{' '.join(quote.split())}”")
    with atomic_path(path) as partial:
        document.save(str(partial))


def _drawn(figure: Figure, path: Path) -> io.BytesIO:
    with Image.open(path) as stored:
        picture = stored.convert("RGB")
    for line in figure.lines:
        ImageDraw.Draw(picture).line([*line.points, *(line.points[:1] if line.closed else [])], "#00e0ff", 3)
    stream = io.BytesIO()
    picture.save(stream, "JPEG", quality=88)
    return stream
