"""The server's pages and the static ones, in Chromium."""

import zipfile

import pypdfium2
from playwright.sync_api import expect

PHONE = {"width": 360, "height": 700}
WIDTH = "document.documentElement.scrollWidth"
expect.set_options(timeout=30_000)


def printed(tab):
    return "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tab.pdf()))


def test_two_markers_share_a_question_by_keyboard(graded, new_tab):
    with graded.served() as server:
        dana, eli = new_tab(server), new_tab(server, viewport=PHONE)
        assert "token" not in dana.url
        for tab in (dana, eli):
            tab.click("text=Next unmarked")
            tab.wait_for_selector("#panel")
        dana.fill("#new-points", "-1")
        dana.fill("#new-text", "A step is missing")
        dana.keyboard.press("Enter")
        expect(dana.locator(".item")).to_have_count(1)
        eli.reload()
        seen = []
        for _ in range(3):
            seen += [dana.url, eli.url]
            for tab, key in ((dana, "1"), (eli, "f")):
                assert not any(name in tab.content() for name in graded.rows())
                assert tab.evaluate(WIDTH) <= tab.viewport_size["width"]
                with tab.expect_navigation():
                    tab.keyboard.type(key + "n")  # the second key does not wait for the first
        assert len(set(seen)) == 6  # eight students, with two pairs of equal answers
        expect(eli.locator("main")).to_contain_text("8 of 8 marked")

        dana.goto(seen[0])
        dana.keyboard.type("cWell argued")
        dana.click("#edit summary")
        dana.fill("#edit .points", "-2")
        dana.keyboard.press("Enter")
        expect(dana.locator(".score")).to_have_text("3 / 5")
        expect(dana.locator("#comment")).to_have_value("Well argued")

        dana.once("dialog", lambda dialog: dialog.dismiss())
        dana.keyboard.type("p50\n")
        expect(dana.locator("#status")).to_contain_text("Not saved")
        dana.keyboard.press("0")
        expect(dana.locator(".score")).to_have_text("0 / 5")
        dana.keyboard.press("u")
        expect(dana.locator(".score")).to_have_text("3 / 5")
        assert "A step is missing" in printed(dana)
        dana.click("text=Show names")
        expect(dana.locator("text=Hide names")).to_be_visible()
        assert any(name in dana.content() for name in graded.rows())
    assert {row["why"] for row in graded.rows().values()} == {"3", "5"}


def test_a_students_work_is_shown_and_none_of_it_runs(graded, new_tab):
    with graded.served() as server:
        tab = new_tab(server, viewport=PHONE, color_scheme="dark")
        pictures = "[...document.querySelectorAll('article img[src]')].map(image => image.naturalWidth > 0)"
        for path, count in {"mark/why/3": 2, "student/3": 2, "mark/why/4": 1, "mark/why/6": 1}.items():
            tab.goto(f"{server.base}/{path}")
            assert tab.evaluate(pictures) == [True] * count
            assert not tab.locator("main :is(script, svg, iframe, [onerror], [href^=javascript])").count()
        tab.goto(f"{server.base}/mark/why/4")
        tab.goto(server.base + tab.get_attribute("#answer img", "src"))

        tab.goto(server.base)
        tab.fill("[type=search]", "stone, eve")
        tab.keyboard.press("Enter")
        expect(tab.locator("td a")).to_have_count(1)
        tab.click("td a")
        expect(tab.locator(".line.faulty")).to_contain_text("return x.twice")
        expect(tab.locator(".line.faulty + .cause")).to_contain_text("AttributeError")
        assert tab.locator("mfrac").count() == 1 and tab.inner_text(".output b") == "a table"
        assert "tiny.ipynb graded" in tab.inner_text("article") and tab.evaluate(WIDTH) <= PHONE["width"]
        tab.click(".line.faulty > a")
        tab.keyboard.type("Arrays have no <twice>.")
        tab.keyboard.press("Control+Enter")
        expect(tab.locator(".listing .remark p")).to_have_text("Arrays have no <twice>.")
        assert "Arrays have no" in printed(tab)

        tab.goto(f"{server.base}/student/5")
        assert "12321" in tab.content() or "1.232e+04" in tab.content()  # staff see what a hidden check expected
        tab.click("header >> text=Report")
        tab.fill("#students input", "chen")
        expect(tab.locator("#students tbody tr:visible")).to_have_count(1)


def test_feedback_says_first_where_the_points_went(original, page):
    page.set_viewport_size(PHONE)
    page.goto(original.feedback("Sam Lee").as_uri())
    assert page.inner_text(".score") == "3 / 15 points so far"
    assert page.locator("#summary td.number").all_inner_texts() == ["−1", "−6", ""]
    assert "Not marked yet" in page.inner_text("#summary") and page.evaluate(WIDTH) <= PHONE["width"]
    assert "expected 49" in page.inner_text(".cause") and "return x + x" in page.inner_text(".cause .listing")
    assert "Never explained" in page.content() and "222" not in page.inner_text("main")
    colour = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(colour)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(colour) != light
    page.emulate_media(media="print")
    assert page.evaluate(colour) == light


def test_the_report_opens_to_names_searches_and_prints_whole(original, page):
    page.set_viewport_size({**PHONE, "height": 250})
    page.goto((original.out / "report.html").as_uri())
    assert page.evaluate(WIDTH) <= PHONE["width"]
    assert page.locator(".bars b").all_inner_texts() == ["0", "0", "2", "0", "4", "0", "2", "0", "0", "0"]
    page.click("#mistakes summary >> nth=0")
    assert page.locator("#mistakes a:visible").all_inner_texts() == ["Ana Ruiz", "Bo Chen"]
    page.click("#questions tr:has-text('Squares') summary")
    assert page.locator("#questions a:visible").all_inner_texts() == ["Ida Berg", "Sam Lee"]
    assert "SyntaxError" in page.inner_text("#look tr:has-text('Ida')")
    assert "click is not allowed" in page.inner_text("#look tr:has-text('Zed')")
    assert "not ranked" in page.inner_text("#leaderboard tr:has-text('Ida')")

    names = page.locator("#students tbody tr:visible td:first-child")
    page.click("#students button:text('So far')")
    assert names.all_inner_texts()[0] == "Sam Lee"
    assert printed(page).partition("So far")[2].count("\n") > 7 and "Nowak" in printed(page).partition("So far")[2]
    for search, name in {"O'Brien": "Sean O’Brien", "lukasz": "Łukasz Nowak", "Lee, Sam": "Sam Lee"}.items():
        page.fill("#students input", search)
        assert names.all_inner_texts() == [name]
    names.locator("a").click()
    page.go_back()
    expect(page.locator("#students input")).to_have_value("Lee, Sam")
    expect(names).to_have_count(1)


def test_a_write_up_has_contents_and_fits_a_phone(original, page, tmp_path):
    zipfile.ZipFile(original.root / "course/dist/tiny/handout.zip").extract("tiny/README.html", tmp_path)
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "tiny/README.html").as_uri())
    assert page.evaluate(WIDTH) <= PHONE["width"]
    page.click("nav >> text=Why it works")
    assert page.inner_text(":target") == "2. Why it works why"
