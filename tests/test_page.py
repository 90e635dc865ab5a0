"""The HTML report, in Chromium."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from conftest import HOSTILE
from oracle import REPOSITORY

pytestmark = pytest.mark.usefixtures("one_core")


@pytest.fixture
def page(browser):
    page = browser.new_page(offline=True, color_scheme="light")
    mishaps = []
    page.on("pageerror", lambda error: mishaps.append(error))
    page.on("console", lambda message: mishaps.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith("file:") or mishaps.append(request.url)
    )
    yield page
    assert mishaps == []


def address(project):
    return (project.root / ".sabot/reports/report.html").as_uri()


def test_from_a_survivor_to_its_source_and_back(project, page):
    shutil.copytree(REPOSITORY / "examples/python-shop", project.root, dirs_exist_ok=True)
    project.write({"src/shop/more/old.py": "def is_old(age):\n    return age > 80\n"}).sabot("run")
    best, summary = project.json("find")[0], project.manifest["summary"]
    page.goto(address(project))
    rows, card = page.get_by_role("listbox").get_by_role("option"), page.locator(".card")
    expect(page.locator("#score")).to_have_text(f"{int(1000 * summary['score']) / 10}%")
    expect(rows).to_have_count(summary["survived"] + summary["uncovered"])
    expect(card).to_contain_text(best["id"][:12])
    expect(page.locator(".line.changed del").first).to_be_visible()
    expect(page.locator(".t3", has_text="return").first).to_be_visible()

    page.keyboard.press("j")
    expect(rows.nth(1)).to_have_attribute("aria-selected", "true")
    second = card.inner_text()
    page.reload()
    assert card.inner_text() == second

    page.keyboard.press("/")
    page.keyboard.type("shipping boundary")
    expect(rows).to_have_count(1)
    expect(page.locator(".line.added")).to_contain_text("subtotal > FREE_SHIPPING_FROM")
    page.get_by_label("Search", exact=True).fill("")
    page.get_by_label("Status").select_option("killed")
    expect(page.locator("#found")).to_have_text(f"{summary['killed']} mutants")
    page.locator(".pin.survived").first.click()
    expect(card).to_contain_text("none failed")

    page.get_by_role("link", name="Map").click()
    colours = page.locator("#tiles a").evaluate_all(
        "all => all.map(a => getComputedStyle(a).backgroundColor)"
    )
    assert len(set(colours)) == 2
    page.locator("#tiles a", has_text="more/").click()
    page.locator("#tiles a", has_text="old.py").click()
    expect(card).to_contain_text("No test runs this code")

    page.keyboard.press("3")
    page.get_by_role("link", name="::test_impossible_discount").click()
    expect(card).to_contain_text("Noticed by tests/test_prices.py::test_impossible_discount")


def test_themes(hostile, page):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    page.goto(address(hostile))
    light = background()
    page.keyboard.press("t")
    dark = background()
    page.emulate_media(color_scheme="dark")
    page.reload()
    assert light != dark == background()


def test_the_projects_text_stays_text(hostile, page):
    page.goto(address(hostile) + "#operator=comparison-boundary")
    expect(page.locator("#path")).to_contain_text(hostile.manifest["files"][0]["path"])
    expect(page.locator(".line.changed del")).to_have_text(">=")
    assert HOSTILE in page.locator("#source").text_content()
    for view in "123":
        page.keyboard.press(view)
    expect(page.locator("#test-list")).to_contain_text("<img")
    assert page.evaluate("[document.images.length, document.scripts.length]") == [0, 2]


@pytest.mark.toolchains
def test_fifty_thousand_mutants_make_few_elements(project, page):
    lines = 50_000
    project.write({"own.py": "x = 1 > 2\n", "test_own.py": "import own\ndef test_own(): pass"})
    manifest = project.json("run", "--operator=comparison-boundary")
    (mutant,), (file,) = manifest["mutants"], manifest["files"]
    file["text"] *= lines
    manifest["mutants"] = [
        mutant
        | {
            "id": f"{n:012x}".ljust(64, "0"),
            "edits": [mutant["edits"][0] | {"start": 10 * n + 6, "end": 10 * n + 7}],
        }
        for n in range(lines)
    ]
    project.write({"large.json": json.dumps(manifest)}).sabot(
        "report", "large.json", "--config.find.factors=MutationSeverity"
    )
    page.goto(address(project) + f"#mutant={lines - 1:012x}")
    expect(page.locator("#found")).to_have_text("50,000 mutants")
    expect(page.locator(".line.changed .number")).to_have_text(str(lines))
    expect(page.locator(".card")).to_be_in_viewport()
    assert page.evaluate("document.querySelectorAll('*').length") < 10_000
