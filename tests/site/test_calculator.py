"""The calculator and the planner, used as a reader would use them."""

import pytest
from playwright.sync_api import expect

import judgestats as js
from tests.site.driving import open_alone, open_page

AUDIT = {"flagged": 38, "unflagged": 602, "tp": 25, "fp": 13, "fn": 5, "tn": 59}
GOLD = {"flagged": 1122, "unflagged": 18878, "tp": 90, "fp": 3, "fn": 10, "tn": 97}
RELEASED_LINK = "flagged=38&unflagged=602&tp=25&fp=13&fn=5&tn=59&chosen=verdict&scope=these"
LABELS = {control.name: control.label for control in js.explore("calculator").controls}


@pytest.fixture
def sentence(page, tmp_path):
    return open_alone(page, js.explore("calculator"), tmp_path).get_by_role("status")


def box(page, name):
    return page.get_by_label(LABELS[name])


def type_counts(page, counts):
    checked = {"fp": counts["tp"] + counts["fp"], "tn": counts["fn"] + counts["tn"]}
    for name, count in (counts | checked).items():
        box(page, name).fill(str(count))


def address(page):
    return page.evaluate("location.href")  # page.url lags behind what was just typed.


def follow(page, query):
    open_page(page, f"{page.url.split('?')[0]}?{query}")


def worded(rate):
    return "{} (95% interval {} to {})".format(*rate.figures())


def test_typed_counts_give_the_packages_numbers_and_a_link_that_shares_them(page, sentence):
    type_counts(page, AUDIT)
    expect(sentence).to_contain_text(worded(js.corrected_rate_from_counts(**AUDIT)))
    box(page, "scope").select_option(label="Only these very outputs")
    box(page, "target").fill("25")
    link = address(page)
    page.goto("about:blank")
    open_page(page, link)
    expect(sentence).to_contain_text(worded(js.corrected_rate_from_counts(**AUDIT, finite=True)))
    expect(sentence).to_contain_text("The target of 25% is met")
    query = "flagged=38&unflagged=602&fp=13&tn=59&tp=25&fn=5&target=25&chosen=random&scope=these"
    assert page.get_by_role("link").get_attribute("href").endswith(f"five-minutes.html?{query}")


def test_a_link_of_the_first_release_opens_whole(page, sentence):
    follow(page, RELEASED_LINK)
    expect(sentence).to_contain_text(worded(js.corrected_rate_from_counts(**AUDIT, finite=True)))
    expect(box(page, "tn")).to_have_value("64")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_link_that_is_cut_anywhere_never_passes_for_whole(page, sentence):
    for end in range(len("flagged=3"), len(RELEASED_LINK), 3):
        follow(page, RELEASED_LINK[:end])
        assert page.locator(".judgestats-explorer[data-problem]").count() or (
            "tn=59&" in page.url and "cut short" in page.get_by_role("alert").inner_text()
        ), page.url


def test_back_brings_the_boxes_with_it(page, sentence):
    box(page, "flagged").fill("2000")
    page.evaluate("location.hash = 'what-to-type'")
    box(page, "flagged").fill("3000")
    page.go_back()
    expect(box(page, "flagged")).to_have_value("2000")
    expect(sentence).to_contain_text("of 20,878 outputs")


def test_the_wheel_leaves_a_count_alone(page, sentence):
    box(page, "flagged").click()
    page.mouse.wheel(0, -120)
    expect(box(page, "flagged")).not_to_be_focused()
    expect(box(page, "flagged")).to_have_value("1122")


def test_a_balanced_gold_set_is_questioned_and_then_goes_through_rogan_gladen(page, sentence):
    type_counts(page, GOLD)
    expect(sentence).to_contain_text("How were the checked outputs chosen?")
    expect(page.get_by_role("button", name="Copy the sentence")).to_be_hidden()
    box(page, "chosen").select_option(label="They are a separate gold set")
    expect(sentence).to_contain_text(worded(js.rogan_gladen(**GOLD)))


@pytest.mark.parametrize(
    ("name", "typed"),
    [*(("fp", typed) for typed in ("", "-3", "2.5", "1e30", "5000", "10")), ("target", "101")],
)
def test_an_impossible_entry_names_its_box_and_hides_the_result(page, sentence, name, typed):
    box(page, name).fill(typed)
    expect(sentence).to_contain_text(LABELS[name])
    expect(sentence).not_to_contain_text("Corrected")
    expect(page.locator(".judgestats-panel")).to_be_hidden()
    expect(page.get_by_role("button", name="Copy the sentence")).to_be_hidden()


@pytest.mark.parametrize(
    ("name", "damage"), [("tp", "<b>"), ("fp", "-3"), ("chosen", "by-hand"), ("target", "five")]
)
def test_a_damaged_link_names_the_box(page, sentence, name, damage):
    follow(page, f"{RELEASED_LINK}&{name}={damage}")
    expect(page.locator(".judgestats-explorer > p:not(.judgestats-question)")).to_contain_text(
        [LABELS[name]]
    )


def test_the_planner_shares_a_plan_by_link(page, tmp_path):
    planner = js.explore("planner")
    sentence = open_alone(page, planner, tmp_path).get_by_role("status")
    page.get_by_label("Precision wanted").fill("2.5")
    open_page(page, address(page))
    expect(sentence).to_have_text(planner.scene(half_width=0.025)["sentence"])


def test_a_planners_link_cut_inside_its_last_number_is_refused(page, tmp_path):
    sentence = open_alone(page, js.explore("planner"), tmp_path).get_by_role("status")
    page.get_by_label("Precision wanted").fill("2.5")
    link = address(page)
    open_page(page, link[: link.index("half_width=2.5") + len("half_width=2")])
    expect(page.get_by_role("alert")).to_contain_text("cut short: it lacks “Precision wanted")
    expect(sentence).not_to_contain_text("have people label")


def test_a_planners_link_with_no_end_mark_opens_as_it_was_released(page, tmp_path):
    planner = js.explore("planner")
    sentence = open_alone(page, planner, tmp_path).get_by_role("status")
    follow(page, "prevalence=7&items=20000&sensitivity=82&specificity=96&half_width=2.5")
    expect(sentence).to_have_text(planner.scene(half_width=0.025)["sentence"])
    expect(page.get_by_role("alert")).to_have_count(0)
