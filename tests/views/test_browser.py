from beliefnet import views


def test_tables_sort_all_their_rows_by_value(browser, every_block, tmp_path):
    views.write(every_block("name"), path := tmp_path / "report.html")
    page = browser.new_page()
    page.goto(path.as_uri())
    bits = page.locator("tbody tr:visible td:nth-child(2)")
    page.get_by_role("button", name="bits").click()
    assert bits.all_inner_texts() == [
        "+6.00",
        "+5.00",
        "+4.00",
        "+3.00",
        "+2.00",
        "+1.00",
        "0.00",
        "-1.00",
        "-2.00",
        "-3.00",
    ]
    page.get_by_role("button", name="bits").press("Enter")
    page.get_by_role("button", name="Show more").click()
    rising = bits.all_inner_texts()
    assert (len(rising), rising[:2], rising[-3:]) == (40, ["-∞", "-30.00"], ["+6.00", "", ""])


def test_reports_in_a_notebook_leave_its_styles_and_each_other_alone(browser, every_block):
    host = (
        "<main><h1>a</h1><section><p class=bn-note><button>b</button></section><table><tr><td></table></main>"
    )
    styles = """() => [...document.querySelectorAll('main, main *')].map(element => {
        const style = getComputedStyle(element);
        return [...style].map(name => style.getPropertyValue(name));
    })"""
    page = browser.new_page()
    page.set_content(host)
    before = page.evaluate(styles)
    page.set_content(host + views.to_notebook(every_block("name")) * 2)
    assert page.evaluate(styles) == before
    page.get_by_role("button", name="Show more").first.click()
    assert [table.locator("tbody tr:visible").count() for table in page.locator(".bn-table").all()] == [
        40,
        10,
    ]
