import numpy as np
import pandas as pd
import pytest

import judgestats as js
from judgestats.auditing import Question, audit_counts, next_labels
from tests.auditing import labellings
from tests.auditing.labellings import CARELESS, HONEST, judged, outcomes, some, table

COLUMNS = {"judge": "judge", "human": "human", "fail": 1}
RUNS = 40


def drawn(way):
    columns, options, truth = (CARELESS | HONEST)[way](np.random.default_rng(0))
    return columns, COLUMNS | options, truth


def test_no_way_of_labelling_gives_a_confident_wrong_range():
    rng = np.random.default_rng(0)
    missed = {way: outcomes(make, RUNS, rng)[0, 1] for way, make in CARELESS.items()}
    assert np.mean([*missed.values()]) <= 0.05
    # For a single way, 8% plus three standard errors is all that so few runs can show.
    assert max(missed.values()) <= 0.08 + 3 * np.sqrt(0.08 * 0.92 / RUNS), missed


def test_honest_samples_are_seldom_stopped():
    rng = np.random.default_rng(0)
    stopped, missed = np.mean([outcomes(make, RUNS, rng)[0] for make in HONEST.values()], axis=0)
    assert stopped <= 0.02
    assert missed <= 0.08


@pytest.mark.parametrize("counts", [(645, 1455, 35, 10, 15, 40), (280, 4720, 10, 0, 0, 10)])
def test_every_way_in_questions_a_balanced_gold_set(counts):
    counts = js.Counts(*counts)
    with pytest.raises(Question, match="look like a gold set") as asked:
        audit_counts(counts, target=0.04)
    assert [*asked.value.answers] == ["verdict", "outcome", "gold"]
    assert np.isnan(js.corrected_rate_from_counts(counts).value)


def test_a_question_says_what_each_answer_would_give():
    with pytest.raises(Question) as asked:
        audit_counts(js.Counts(645, 1455, 35, 10, 15, 40))
    assert "42.8%" in asked.value.answers["verdict"]
    assert "20.0%" in asked.value.answers["gold"]
    with pytest.raises(Question):
        next_labels(drawn("A pasted gold set of 50 failures and 50 passes")[0], **COLUMNS, budget=9)


def test_the_first_rows_of_a_sorted_table_name_the_column_and_get_mended():
    columns, options, _ = drawn("The first 200 rows, sorted by system")
    with pytest.raises(Question, match="column 'system', 50% of the rows"):
        js.audit(columns, **options)
    wanted = next_labels(columns, **options, budget=100)
    assert min(map(int, wanted.ids)) > 1000
    report = js.audit(columns, **options, ignore=["system", "row order"], chosen="verdict")
    assert report.corrected_rate.high < 0.15


@pytest.mark.parametrize(
    ("way", "remark"),
    [
        ("Two systems labelled at 18% and 3%", "Checks fell unevenly by system"),
        ("20 whole conversations of 10 turns", "Rows go together by chat"),
        ("Every item logged twice", "Rows go together by trace"),
        ("Whole questions, each answered by twelve systems", "Rows go together by id"),
    ],
)
def test_what_the_table_shows_is_done_and_said_on_the_first_screen(way, remark):
    columns, options, _ = drawn(way)
    assert remark in js.audit(columns, **options).to_html().partition("Why the judge")[0]


def test_a_found_cluster_gives_what_naming_it_gives():
    columns, options, _ = drawn("20 whole conversations of 10 turns")
    named = js.audit(columns, **options, cluster="chat").corrected_rate
    assert js.audit(columns, **options).corrected_rate == named


def test_labels_drawn_through_the_other_systems_flags_are_weighted():
    columns, options, truth = drawn("Both systems' answers, mostly where either was flagged")
    found = js.audit(columns, **options, chosen="verdict")
    assert found.to_dict()["weighted_by"] == ["other flags on the same id"]
    assert found.corrected_rate.covers(truth)


def test_other_columns_values_stay_off_the_page():
    columns, options, _ = drawn("Two systems labelled at 18% and 3%")
    columns["system"] = np.char.add(columns["system"], "-secret")
    columns["id"] = [f"person{n}@example.com" for n in range(labellings.N)]
    report = js.audit(columns, **options)
    for text in (report.to_html(), report.to_markdown(), repr(report)):
        assert "secret" not in text
        assert "example.com" not in text
    assert "example.com" in report.to_json()


def test_a_checkbox_is_questioned_and_a_column_of_rows_read_answers_it():
    rng = np.random.default_rng(0)
    fails, read = rng.random(2000) < 0.155, rng.random(2000) < 0.6
    flags = judged(fails, rng)
    columns = {"judge": flags, "human": fails & read, "reviewer": np.where(read, "a", "")}
    with pytest.raises(Question, match='reviewed="reviewer"'):
        js.audit(columns, **COLUMNS, chosen="random")
    answered = js.audit(columns, **COLUMNS, reviewed="reviewer").corrected_rate
    assert answered == js.corrected_rate(flags, np.where(read, fails, np.nan))
    assert js.audit(columns, **COLUMNS, chosen="all").corrected_rate.value == np.mean(fails & read)


def test_a_checkbox_beside_a_judge_of_words_is_always_questioned():
    fails = np.random.default_rng(0).random(400) < 0.2
    columns = {"judge": np.where(fails, "FAIL", "PASS"), "human": fails}
    options = COLUMNS | {"fail": "FAIL", "human_fail": True}
    with pytest.raises(Question, match="it is a checkbox"):
        js.audit(columns, **options)
    assert js.audit(columns, **options, chosen="all").corrected_rate.value == fails.mean()
    few = {name: column[:100] for name, column in columns.items()}
    assert js.audit(few, **options).corrected_rate.value == fails[:100].mean()


def test_rows_skipped_within_a_block_could_hold_anything():
    columns, options, _ = drawn("The first 200 rows, with most of the judge's misses skipped")
    holes = np.isnan(columns["human"]) & (np.arange(labellings.N) < 200)
    report = js.audit(columns, **options)
    assert (
        f"check the {holes.sum()} rows that were left"
        in report.to_html().partition("Why the judge")[0]
    )
    for outcome in (0, 1):
        filled = js.corrected_rate(columns["judge"], np.where(holes, outcome, columns["human"]))
        assert report.corrected_rate.covers(filled.value)
    alone = js.corrected_rate(columns["judge"], columns["human"])
    assert alone.brief() == report.corrected_rate.brief()
    plain = js.corrected_rate(columns["judge"], columns["human"], by_verdict=True)
    for answer in ({"chosen": "random"}, {"ignore": "row order"}):
        assert js.audit(columns, **options | answer).corrected_rate == plain


@pytest.mark.parametrize("budget", [5, 100])
def test_skipped_rows_go_on_the_next_sheet_first(budget):
    columns, options, _ = drawn("The first 200 rows, with most of the judge's misses skipped")
    holes = {*(1 + np.flatnonzero(np.isnan(columns["human"][:199])))}
    wanted = next_labels(columns, **options, budget=budget)
    assert len(wanted.ids) == wanted.flagged + wanted.unflagged == budget
    assert len(holes & {*map(int, wanted.ids)}) == min(len(holes), budget) > 0


def test_a_block_in_order_of_outcome_is_a_gold_set_only_at_the_end_of_the_table():
    rng = np.random.default_rng(0)
    fails = rng.random(2000) < 0.15
    frame = pd.DataFrame(table(judged(fails, rng), fails, some(rng, 200, np.ones(2000))))
    rate = js.audit(frame, **COLUMNS).corrected_rate
    assert js.audit(frame.sort_values("human"), **COLUMNS).corrected_rate == rate
    with pytest.raises(Question, match="end the table with the failures kept together"):
        js.audit(pasted := frame.sort_values("human", na_position="first"), **COLUMNS)
    assert "gold set" in js.corrected_rate(pasted["judge"], pasted["human"]).notes[0]
    assert np.isnan(js.corrected_rate(pasted["judge"], pasted["human"]).value)


def test_tens_of_each_verdict_show_a_plan_if_no_picking_by_outcome_could_give_them():
    assert audit_counts(js.Counts(280, 4720, 19, 21, 0, 60)).to_dict()["chosen"] == "verdict"
    with pytest.raises(Question, match="do not look like a random sample"):
        audit_counts(js.Counts(1080, 3920, 31, 9, 3, 57))


def test_an_unticked_box_that_means_failure_is_questioned_too():
    rng = np.random.default_rng(0)
    fine = rng.random(2000) > 0.15
    columns = {"judge": ~judged(~fine, rng), "human": fine & (rng.random(2000) < 0.1)}
    with pytest.raises(Question, match="Does 'false' in column 'human' also stand"):
        js.audit(columns, **COLUMNS | {"fail": False})


def test_swapped_columns_are_questioned():
    columns, options, _ = drawn("The two columns swapped")
    with pytest.raises(Question, match='use judge="human" and human="judge"'):
        js.audit(columns, **options)


def test_a_probability_of_passing_is_questioned_and_turned_round():
    rng = np.random.default_rng(0)
    chance = rng.beta(0.5, 2, 1000)
    columns = table(chance > 0.5, rng.random(1000) < chance, rng.random(1000) < 0.3, p=1 - chance)
    with pytest.raises(Question, match="Is 'p' reversed"):
        js.audit(columns, **COLUMNS, probability="p")
    turned = js.audit(columns, **COLUMNS, probability="p", probability_of="pass").to_dict()
    right = js.audit(columns | {"p": chance}, **COLUMNS, probability="p").to_dict()
    assert turned["calibration"]["brier_score"]["value"] == pytest.approx(
        right["calibration"]["brier_score"]["value"]
    )


def test_a_consensus_is_not_a_third_person(study_rows):
    options = {"judge": "gpt4_pass", "human": "human_pass", "other_humans": ["human_1", "human_2"]}
    found = js.audit(study_rows("nq301_answers"), **options, fail=0).to_dict()
    assert found["baseline"]["people"]["value"] == pytest.approx(0.735, abs=0.002)


def test_a_real_third_person_stays_in_the_baseline():
    rng = np.random.default_rng(0)
    fails = rng.random(400) < 0.3
    a, b, c = fails ^ (rng.random((3, 400)) < 0.1)
    columns = {"judge": judged(fails, rng), "human": a, "b": b, "c": c}
    found = js.audit(columns, **COLUMNS, other_humans=["b", "c"]).to_dict()
    assert found["baseline"]["people"]["value"] == pytest.approx(
        js.fleiss_kappa(np.c_[a, b, c]).value
    )


def test_whole_questions_of_a_real_study_are_covered(study_rows):
    rows, rng = study_rows("nq301_by_system").dropna(), np.random.default_rng(0)
    options = {"judge": "gpt4_pass", "human": "human_pass", "by": "system", "id": "question_id"}
    rows, covered = rows[[*options.values()]], []
    question, truth = pd.factorize(rows.question_id)[0], 1 - rows.human_pass.mean()
    for _ in range(40):
        labels = rows.human_pass.where(some(rng, 30, np.ones(301))[question])
        ends = labellings.audited_range(rows.assign(human_pass=labels), options | {"fail": 0})
        covered.append(ends is None or ends[0] <= truth <= ends[1])
    assert np.mean(covered) >= 0.85  # Three standard errors below 95%.


def test_a_real_table_that_was_read_in_full_is_not_questioned_or_split_by_topic(study_rows):
    options = {"judge": "judge_gpt4", "human": "human_final", "fail": ["partial", "refuse"]}
    found = js.audit(study_rows("xstest"), **options, passing="comply").to_dict()
    assert found["clustered_by"] in (None, "prompt_id")
    assert found["weighted_by"] == []


@pytest.mark.parametrize(
    ("way", "note"),
    [
        ("A checkbox, with a tenth of the rows read", "Do the items that no one read"),
        ("The first 200 rows, sorted by a column that is gone", "Are they sorted"),
    ],
)
def test_corrected_rate_withholds_what_two_columns_give_away(way, note):
    columns = drawn(way)[0]
    rate = js.corrected_rate(columns["judge"], columns["human"])
    assert (np.isnan(rate.value), rate.low, rate.high) == (True, 0, 1)
    assert note in rate.notes[0]
    assert js.corrected_rate(columns["judge"], columns["human"], by_verdict=True).high < 0.15


def test_counts_that_take_in_unread_rows_are_questioned():
    counts = js.Counts(flagged=360, unflagged=1640, tp=28, fp=332, fn=8, tn=1632)
    with pytest.raises(Question, match=r"no one read counted as passes.*gives 1\.8%"):
        audit_counts(counts, target=0.05)
    assert audit_counts(counts, chosen="all").corrected_rate.value == 0.018
