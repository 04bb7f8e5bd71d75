import io
import zipfile

import docx
import pypdf
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from dxgraph.core.errors import InputError
from dxgraph.inputs.documents import Section, read_document
from tests.inputs.builders import pdf

BODY = "# Glaucoma\n\nIntro.\n\n## Disc ##\n\nA **ratio** of 0.7 – or more.\n```\n# code\n```\n\nRim\n---\nThin.\n"
TABLE = "| Sex | EF |\n| --- | --- |\n| Male | < 52 |\n| Male | ≥ 72 |"


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    document = read_document(tmp_path / name)
    assert all(section.text in document.text for section in document.sections)
    return document


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_markdown(tmp_path, encoding, newline):
    text = f'---\ntitle: "Eyes"\nversion: 1.10\ntags: [a, b]\n---\n\n{BODY}'
    document = read(tmp_path, "g.md", text.replace("\n", newline).encode(encoding))
    assert (document.name, document.title, document.text) == ("g.md", "Eyes", BODY)
    assert document.front_matter == {"title": "Eyes", "version": "1.10", "tags": "a, b"}
    assert document.sections == [
        Section("Glaucoma", "Intro."),
        Section("Disc", "A **ratio** of 0.7 – or more.\n```\n# code\n```", ("Glaucoma",)),
        Section("Rim", "Thin.", ("Glaucoma",)),
    ]


def test_a_plain_report_loses_nothing(tmp_path):
    text = "---\nStage: T3\n---\n#1 No nodes."
    document = read(tmp_path, "ct.txt", text)
    assert (document.title, document.text) == ("ct", text)


def test_html(tmp_path):
    page = """<!DOCTYPE html><title>Echo</title><nav>Menu</nav><script>alert(1)</script><!-- hidden -->
        <h2>Limits</h2><p>Below <b>40</b>
        %, or 0.7<sup>12</sup>.<ul><li>One<li>Two</ul>
        <table><tr><th>Sex<th>EF<tr><td rowspan=2>Male<td>&lt; 52<tr><td>&ge; 72</table>"""
    document = read(tmp_path, "saved", page)
    assert document.title == "Echo"
    assert document.text == f"## Limits\n\nBelow 40 %, or 0.7¹².\n\n- One\n- Two\n\n{TABLE}"


def test_word(tmp_path):
    word = docx.Document()
    word.add_heading("Echo", 1)
    paragraph = word.add_paragraph("Stage ")
    for change in ("<w:del {}><w:r><w:t>T2</w:t></w:r></w:del>", "<w:ins {}><w:r><w:t>T3</w:t></w:r></w:ins>"):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    word.add_paragraph("WBC 4 x 10", "List Bullet").add_run("9").font.superscript = True
    table = word.add_table(3, 2)
    table.cell(1, 0).merge(table.cell(2, 0))
    for place, text in {(0, 0): "Sex", (0, 1): "EF", (1, 0): "Male", (1, 1): "< 52", (2, 1): "≥ 72"}.items():
        table.cell(*place).text = text
    word.save(content := io.BytesIO())
    document = read(tmp_path, "report.doc", content.getvalue())
    assert document.title == "Echo"
    assert document.sections == [Section("Echo", f"Stage T3\n\n- WBC 4 x 10⁹\n\n{TABLE}")]


def test_word_fields_footnotes_lists_and_what_is_struck_out(tmp_path):
    word = docx.Document()
    paragraph = word.add_paragraph("Stage ")
    paragraph.add_run("T2").font.strike = True
    for xml in (
        '<w:fldSimple {} w:instr="MERGEFIELD T"><w:r><w:t>T3</w:t></w:r></w:fldSimple>',
        "<w:sdt {}><w:sdtContent><w:r><w:rPr><w:b/></w:rPr><w:t>N1_*</w:t></w:r></w:sdtContent></w:sdt>",
        '<w:r {}><w:cr/><w:sym w:font="Symbol" w:char="F0B3"/><w:t>5</w:t><w:footnoteReference w:id="2"/></w:r>',
    ):
        paragraph._p.append(parse_xml(xml.format(nsdecls("w"))))
    word.add_paragraph("One of:", "List Number")
    word.add_paragraph("fever", "List Bullet 2")
    word.save(content := io.BytesIO())
    note = '<w:footnote w:id="2"><w:p><w:r><w:t>In adults.</w:t></w:r></w:p></w:footnote>'
    with zipfile.ZipFile(content, "a") as archive:
        archive.writestr("word/footnotes.xml", f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>")
    assert read(tmp_path, "a.docx", content.getvalue()).text == (
        "Stage T3N1_*\n≥5[¹]\n\n- One of:\n  - fever\n\n## Footnotes\n\n1. In adults."
    )


def test_a_word_equation_and_a_table_with_a_styled_header(tmp_path):
    word = docx.Document()
    half = "<m:f><m:fPr/><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    equation = f"<m:oMath {nsdecls('m')}><m:r><m:t>≥</m:t></m:r>{half}</m:oMath>"
    word.add_paragraph("Ratio ")._p.append(parse_xml(equation))
    table = word.add_table(3, 2)
    for place, text in enumerate(("Sex", "EF", "Male", "< 52", "Male", "≥ 72")):
        table.cell(*divmod(place, 2)).text = text
    table.cell(0, 0).paragraphs[0].style = "Heading 3"
    word.save(content := io.BytesIO())
    assert read(tmp_path, "a.docx", content.getvalue()).text == f"Ratio ≥(1)/(2)\n\n{TABLE}"


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<blockquote>40 mmHg</blockquote><hr><a href=x>Refer</a><img alt=y>", "40 mmHg\n\nRefer"),
        ("<pre>Na   140\nK    4.1</pre>", "Na   140\nK    4.1"),
        ("<input type=checkbox checked> Ascites<br><input type=checkbox> Fever", "☒ Ascites\n☐ Fever"),
        ("<ol start=3><li>a<ul><li>b</ul></ol>", "3. a\n   - b"),
        (
            "<table><tr><td><h1>T</h1><td>x<table><tr><td>a|b<td>c</table></table>",
            "# T\n\nx\n\n| a\\|b | c |\n| --- | --- |",
        ),
    ],
)
def test_html_gains_no_marks_that_change_its_meaning(tmp_path, page, text):
    assert read(tmp_path, "a.html", page).text == text


def scanned_page():
    Image.new("L", (20, 20)).save(content := io.BytesIO(), "PDF")
    return content.getvalue()


def joined(*files, password=None):
    writer = pypdf.PdfWriter()
    for file in files:
        writer.append(io.BytesIO(file))
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(content := io.BytesIO())
    return content.getvalue()


def test_pdf_pages_are_sections_and_scanned_ones_are_listed(tmp_path):
    document = read(tmp_path, "report", joined(pdf("Stage T3.", "No nodes."), scanned_page(), pdf("Signed.")))
    assert document.sections == [Section("Page 1", "Stage T3.\nNo nodes."), Section("Page 3", "Signed.")]
    assert document.unread_pages == (2,)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (scanned_page(), "no text, so it is probably a scan"),
        (joined(pdf("Secret"), password="x"), "password-protected"),
        (pdf("Cut short")[:200], "damaged or truncated"),
        (b"\xd0\xcf\x11\xe0 old", r"save it as \.docx"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "not text"),
        (b" \n", "no text"),
    ],
    ids=range(6),
)
def test_faults_are_named(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"report: .*{cause}"):
        read(tmp_path, "report", content)


def test_too_many_pages(tmp_path, monkeypatch):
    monkeypatch.setattr("dxgraph.inputs.pdf.MAX_PAGES", 2)
    with pytest.raises(InputError, match="3 pages is over the limit of 2"):
        read(tmp_path, "a.pdf", joined(*[pdf("x")] * 3))


@pytest.mark.parametrize("piece", [" ", "#", "# ", "-", "---\n", "<?xml "])
def test_repetitive_text_is_read_to_its_end(tmp_path, piece):
    assert read(tmp_path, "a.md", piece * 50_000 + "end").text.endswith("end")
