from tests.readers.saving import alto_block, as_alto, as_page, as_zip, page_part, read, sections
from tests.support import prose, rows, works, write


def text(content):
    (document,) = read("1.xml", content).documents
    return " ".join(document.text.split())


def test_alto_follows_its_reading_order_or_its_chain():
    order = (
        '<ReadingOrder><OrderedGroup><ElementRef REF="c"/><ElementRef REF="a"/></OrderedGroup></ReadingOrder>'
    )
    blocks = alto_block("שני", 'ID="a"') + alto_block("שלישי", 'ID="b"') + alto_block("ראשון", 'ID="c"')
    assert text(as_alto(blocks, order)) == "ראשון שני שלישי"
    chained = blocks.replace('ID="c"', 'ID="c" IDNEXT="a"').replace('ID="a"', 'ID="a" IDNEXT="b"')
    assert text(as_alto(chained)) == "ראשון שני שלישי"


def test_alto_joins_hyphenated_words_and_leaves_out_the_margins():
    broken = """<TextBlock><TextLine><String CONTENT="בא"><ALTERNATIVE>בה</ALTERNATIVE></String>
        <String CONTENT="הסו" SUBS_TYPE="HypPart1" SUBS_CONTENT="הסופר"/><HYP CONTENT="-"/></TextLine>
        <TextLine><String CONTENT="פר" SUBS_TYPE="HypPart2" SUBS_CONTENT="הסופר"/></TextLine></TextBlock>"""
    tags = '<Tags><OtherTag ID="t" LABEL="MarginTextZone:note"/></Tags>'
    page = as_alto(broken + alto_block("הגהה", 'TAGREFS="t"'), tags)
    page = page.replace("<PrintSpace>", f"<TopMargin>{alto_block('כותרת')}</TopMargin><PrintSpace>")
    assert text(page) == "בא הסופר"
    assert "Margins" in read("1.xml", page).notes[0]


def test_an_alto_file_of_several_pages():
    pages = as_alto(
        alto_block("בא") + '</PrintSpace></Page><Page PHYSICAL_IMG_NR="7"><PrintSpace>' + alto_block("כתב")
    )
    assert sections(read("book.xml", pages)) == [("1", "בא"), ("7", "כתב")]


def test_page_follows_its_indexes_and_counts_each_word_once():
    order = """<ReadingOrder><OrderedGroup><RegionRefIndexed index="10" regionRef="a"/>
        <OrderedGroupIndexed index="2"><RegionRefIndexed index="0" regionRef="b"/></OrderedGroupIndexed>
        </OrderedGroup></ReadingOrder>"""
    words = page_part("Word", "אל") + page_part("Word", "העיר")
    lines = page_part("TextLine", "פר", 'custom="readingOrder {index:1;}"') + page_part(
        "TextLine",
        "בא רב הסו¬",
        'custom="readingOrder {index:0;} textStyle {offset:3; length:3;strikethrough:true;}"',
    )
    guesses = """<TextLine><TextEquiv index="2"><Unicode>וכתם</Unicode></TextEquiv>
        <TextEquiv index="1"><Unicode>וכתב</Unicode></TextEquiv></TextLine>"""
    regions = [
        page_part("TextRegion", "יב", 'type="page-number"'),
        page_part(
            "TextRegion", "אל העיר", 'id="a"', page_part("TextLine", "אל העיר", inside=words) + guesses
        ),
        page_part("TextRegion", "בא הסופר", 'id="b"', lines),
        page_part("TextRegion", "הגהה", 'custom="structure {type:marginalia;}"'),
        page_part("TextRegion", "שטר"),
    ]
    assert text(as_page(order + "".join(regions))) == "בא הסופר אל העיר וכתב שטר"


def test_a_folder_of_pages_is_one_work_also_as_it_grows(warehouse, texts):
    def page(seed):
        return as_page(page_part("TextRegion", prose(seed, 40)))

    files = {f"Vatican 66/page/{number}.xml": page(number) for number in (1, 2, 10)}
    files |= {
        "Vatican 66/alto/1.xml": as_alto(alto_block(prose(99, 60))),
        "Vatican 66/page/3.xml": as_page(""),
    }
    write(
        texts,
        files | {"Vatican 66/mets.xml": "<mets:mets/>".replace("/", " /"), "Vatican 66/1.jpg": "picture"},
    )
    (texts / "Parma.zip").write_bytes(as_zip({"1.xml": page(21), "2.xml": page(22)}))
    report = warehouse.ingest(texts)
    assert report.problems == []
    assert "3.xml: The page has no Hebrew." in " ".join(report.notes)
    write(texts, {"Vatican 66/page/4.xml": page(4), "other/Vatican 66/1.xml": page(31)})
    warehouse.ingest(texts)
    assert rows(
        warehouse, "select work, list(passage order by ordinal) from documents group by 1 order by 1"
    ) == [
        ("Parma", ["1", "2"]),
        ("Vatican 66", ["1", "2", "4", "10"]),
        ("Vatican 66 (other)", ["1"]),
    ]
    assert rows(warehouse, "select words from works where work = 'Vatican 66'") == [(160,)]
    warehouse.remove("Vatican 66")
    write(texts, {"Vatican 66/page/2.xml": page(52), "Vatican 66/page/5.xml": page(5)})
    warehouse.ingest(texts)
    assert works(warehouse) == ["Parma", "Vatican 66 (other)"]
