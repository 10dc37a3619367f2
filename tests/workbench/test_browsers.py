"""The real service, from an empty folder, in real browsers."""

import csv
import subprocess
import time

import openpyxl
import psutil

from chat_db import Warehouse
from tests.service import corpus
from tests.support import write
from tests.workbench.serving import PATIENCE, program, serving

ASKED, ALIKE = "תשובות התוס'", 'חידושי הרשב"א'
WITHOUT_END = "select count(*) from range(10000000000000) where hash(range) = 1"


def books(folder):
    """Three books of five sections each; two are by one author."""
    authors = {ASKED: "Avraham", ALIKE: "Avraham", "third": "Gershom"}
    for title, author in authors.items():
        sections = (f"סימן {each}\n{corpus.text(author, title + each, 1050)}\n" for each in "אבגדה")
        write(folder, {f"{title}.txt": "".join(sections)})
    write(folder, {"scan.pdf": "%PDF-1.4"})
    return folder


def reach(page, locator):
    """Gets to a control with the Tab key alone."""
    control = locator.element_handle()
    page.wait_for_load_state()  # with its scripts
    for _ in range(80):
        page.keyboard.press("Tab")
        if control.evaluate("control => control === document.activeElement"):
            assert control.evaluate("it => getComputedStyle(it).outlineStyle") != "none" or "spots" in str(
                locator
            )
            return page.keyboard
    raise AssertionError(f"Tab does not reach {locator}")


def press(page, role, name):
    reach(page, page.get_by_role(role, name=name, exact=True).first).press("Enter")


def test_from_an_empty_folder_to_a_workbook_by_keyboard(page, tmp_path):
    warehouse = Warehouse(tmp_path / "not there yet")
    with serving(warehouse) as service:
        page.goto(service.address)
        assert "key" not in page.url
        with page.expect_file_chooser() as chooser:
            reach(page, page.get_by_label("Choose a folder")).press("Space")
        chooser.value.set_files(books(tmp_path / "ספרים"))
        page.get_by_text("3 files: 3 works, 3 documents").wait_for()
        assert "scan.pdf: It is a PDF" in page.locator("#preview .alert").inner_text()
        reach(page, page.get_by_label("The word that opens a document")).type("סימן")
        page.get_by_text("3 files: 3 works, 15 documents").wait_for()
        assert warehouse.sql("from works").is_empty()
        press(page, "button", "Add to the corpus")

        press(page, "link", "Edit labels")
        reach(page, page.get_by_label("author of third")).type("גרשום\n")
        page.keyboard.type('רשב"א')  # Enter has moved down
        page.keyboard.press("Control+Enter")
        page.get_by_text("The edited labels were applied.").wait_for()
        press(page, "link", "Corpus")
        reach(page, page.locator("#works").locator("xpath=preceding::input[@data-filter]")).type("רשב״א")
        assert page.locator("#works tbody tr:visible").count() == 1

        press(page, "link", "Ask")
        press(page, "link", "Does a work differ from a candidate throughout, or in a few words only?")
        reach(page, page.get_by_label("Which work?", exact=True)).press("ArrowDown")
        page.get_by_label("Which work? from").locator("option", has_text="סימן ה").wait_for(state="attached")
        press(page, "button", "Run the study")
        page.get_by_role("heading", name=f"From which work does {ASKED} differ").wait_for()
        assert f"hardest to tell from {ALIKE}" in page.locator(".finding").first.inner_text()
        with page.expect_download() as download:
            press(page, "link", "Download for Excel")
        download.value.save_as(tmp_path / "result.xlsx")

        reach(page, page.locator(".spots a[tabindex='0']")).press("Home")
        for _ in range(2):  # past the names of the curves
            page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        reach(page, page.locator("td.hit a").first).press("Enter")
        word = page.locator("mark [data-at]").inner_text()
        page.wait_for_load_state()
        reach(page, page.locator("[data-at][tabindex='0']")).press("Enter")
        assert page.locator("dialog h2").inner_text() == word
        reach(page, page.get_by_label("Root")).type("אבג\n")
        page.get_by_text("The correction was saved").wait_for()
    assert warehouse.sql(f"select distinct stem from tokens where form = '{word}'").item() == "אבג"
    assert warehouse.sql("select work, author from works where author is not null order by 1").rows() == [
        ("third", "גרשום"),
        (ALIKE, 'רשב"א'),
    ]

    profile = f"-env:UserInstallation={(tmp_path / 'office').as_uri()}"
    every_sheet = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,false,false,false,-1"
    converting = [program("soffice"), profile, "--headless", "--convert-to", every_sheet, "result.xlsx"]
    subprocess.run(converting, cwd=tmp_path, check=True, capture_output=True, timeout=PATIENCE)
    with (tmp_path / "result-feature_weights.csv").open(encoding="utf-8") as sheet:
        opened = [(row["model"], row["feature"]) for row in csv.DictReader(sheet)]
    stored = warehouse.result(warehouse.studies()["study"].item())["feature_weights"].select(
        "model", "feature"
    )
    assert opened == stored.rows() and ALIKE in dict(opened)


def test_the_same_way_in_firefox(tmp_path):
    from selenium import webdriver
    from selenium.webdriver.support.select import Select

    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path / "downloads"))
    driver = webdriver.FirefoxService(program("geckodriver"))
    with serving(Warehouse(tmp_path / "new")) as service, webdriver.Firefox(options, driver) as browser:
        browser.implicitly_wait(PATIENCE)

        def find(text):
            found = browser.find_element("xpath", f"//main//*[text()[contains(., '{text}')]]")
            while browser.execute_script("return document.readyState") != "complete":
                time.sleep(0.05)
            return found

        browser.get(service.address)
        browser.find_element("name", "files").send_keys(
            "\n".join(map(str, books(tmp_path / "books").iterdir()))
        )
        find("3 files: 3 works, 3 documents")
        find("Add to the corpus").click()
        find("Ask a question").click()
        find("Does a work differ").click()
        Select(browser.find_element("name", "work.work")).select_by_value(ASKED)
        find("Run the study").click()
        browser.find_element("css selector", ".spots a")
        find("Download for Excel").click()
        deadline = time.monotonic() + PATIENCE
        while not (saved := [each for each in tmp_path.glob("downloads/*.xlsx") if each.stat().st_size]):
            assert time.monotonic() < deadline
            time.sleep(0.2)
        browser.get(f"{service.origin}/sql")
        browser.find_element("css selector", ".editor").send_keys(
            "select count(*) as n\nfrom works where work > 'א'"
        )
        find("Run").click()
        assert browser.find_element("css selector", "#answer td").text == "2"
    assert ALIKE in {row[3] for row in openpyxl.load_workbook(saved[0])["unmasking_curves"].values}


def lefts(locator, *pieces):
    """Where each piece of an element's text begins, from the left."""
    script = """(element, pieces) => pieces.map(piece => {
        let at = element.textContent.indexOf(piece), node;
        const walk = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        while ((node = walk.nextNode()).length <= at) at -= node.length;
        const letter = new Range();
        letter.setStart(node, at);
        letter.setEnd(node, at + 1);
        return letter.getBoundingClientRect().left;
    })"""
    return locator.evaluate(script, list(pieces))


def test_the_console(warehouse, page):
    with serving(warehouse) as service:
        page.goto(service.address.replace("/?", "/sql?"))
        editor, first = page.get_by_label("SQL query"), "select 'וד-' as a, ['אמר', 'כתב'] as b"
        editor.press_sequentially(first)
        editor.locator("bdi").nth(2).wait_for()
        order = lefts(editor, "[", "ר", "א", ", 'כ", "ב", "כ", "]")
        assert order == sorted(order)
        editor.press("Control+Enter")
        order = lefts(page.locator("#answer td").first, "-", "ד", "ו")
        assert order == sorted(order)  # a prefix's hyphen stands where the word would follow

        editor.fill(WITHOUT_END)
        page.get_by_role("button", name="Run").dblclick()
        running = psutil.Process(service.process.pid).children
        while not running():
            page.wait_for_timeout(50)
        page.wait_for_timeout(500)
        (child,) = running()
        press(page, "button", "Stop")
        page.get_by_text("The query was stopped.").wait_for()
        assert not psutil.wait_procs([child], 20)[1]  # sooner than its limit

        page.go_back()
        page.locator("#answer").wait_for()
        page.locator(".editor").wait_for()
        assert (editor.inner_text(), page.locator("#answer td").first.inner_text()) == (first, "וד-")
        assert page.locator(".history li").all_text_contents() == [first]


NAMELESS = """() => [...document.querySelectorAll("input:not([type=hidden]), select, button, a[href]")]
    .filter(it => !(it.textContent.trim() && it.tagName != "SELECT") && !it.ariaLabel && !it.labels?.length)
    .map(it => it.outerHTML)"""


def test_on_a_phone_and_on_paper(warehouse, page, tmp_path):
    document = warehouse.sql("select min(document_id) from documents").item()
    upload = warehouse.uploads().receive([("a.txt", (books(tmp_path) / "third.txt").open("rb"))])
    pages = [
        "",
        "add",
        f"uploads/{upload.name}",
        "fetch",
        "labels",
        "work?name=alef",
        f"document/{document}",
        "ask",
    ]
    pages += [
        "ask/verify",
        "ask/classify",
        "studies",
        "study?name=open",
        "passages?name=Avraham",
        "schedule",
        "sql",
    ]
    with serving(warehouse) as service:
        page.goto(service.address)
        page.set_viewport_size({"width": 360, "height": 700})
        for address in [*pages, "concordance?term=לכן"]:
            assert page.goto(f"{service.origin}/{address}").ok
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
            assert page.evaluate(NAMELESS) == [], address
        for side in page.locator("tbody .side").all()[:6]:
            box = side.bounding_box()
            assert side.evaluate("it => getComputedStyle(it).display") == "inline"  # which nothing can clip
            assert box["x"] >= 0 and box["x"] + box["width"] <= 360

        columns = [f"column_{number}" for number in range(30)]
        page.goto(f"{service.origin}/sql?query=select {', '.join(f'123456 as {each}' for each in columns)}")
        page.set_viewport_size({"width": 700, "height": 900})
        page.emulate_media(media="print")
        shown = page.locator("#answer th:visible")
        assert set(shown.all_inner_texts()) == set(columns)
        assert max(shown.evaluate_all("all => all.map(it => it.getBoundingClientRect().right)")) <= 700
