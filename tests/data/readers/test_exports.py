"""Exports of trackers and spreadsheets: their cells, their tags and their other rows."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spinet
from spinet.core.limits import Limits
from spinet.data.table.packing import dump_table, load_table
from spinet.plan.labels import LabelRequest, select_labels
from tests.support.data import rating_frame, tickets
from tests.support.reading import cells, notice, read, table_of

RATINGS = rating_frame(60)


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


@settings(max_examples=300)
@given(st.data(), st.sampled_from(",;\t|"), st.integers(2, 5), st.booleans())
def test_what_csv_writer_writes_is_read_back_cell_for_cell(data, delimiter, width, quotes_all):
    signs = sorted(set(',;\t|" \n') - {delimiter})
    pieces = st.lists(st.sampled_from(["ab", "Ab", "7", "NA", "0.50", *signs]), max_size=4)
    row = st.lists(pieces.map("".join), min_size=width - 1, max_size=width - 1)
    rows = [[f"T-{at}", *own] for at, own in enumerate(data.draw(st.lists(row, min_size=1)))]
    names = [f"name{at}" for at in range(width)]
    quoting = csv.QUOTE_ALL if quotes_all else csv.QUOTE_MINIMAL
    table = read(as_csv([names, *rows], delimiter=delimiter, quoting=quoting))
    columns = [column.as_they_came() for column in load_table(dump_table(table)).columns]
    found = [
        ["" if cell is None else str(cell) for cell in own] for own in zip(*columns, strict=True)
    ]
    assert (table.names, found) == (names, rows)


def test_one_column_is_not_split_at_the_signs_in_its_cells():
    texts = ["a|b", "c", "a|b|c", "b|c", "c|a|b"]
    assert cells(read(as_csv([["tags"], *zip(texts)]))) == {"tags": texts}


def test_many_numbers_and_typed_texts_keep_their_spelling():
    written = [f"{at / 10:.2f}" for at in range(5000)]
    (column, _) = read(as_csv([["a", "b"], *((text, 1) for text in written)])).columns
    assert column.as_they_came() == written
    typed = read(json.dumps([{"id": "12"}, {"id": 13}, {"id": None}])).columns[0]
    assert typed.as_they_came() == ["12", 13, None]


def test_letter_case_tells_keys_apart_and_no_categories():
    table = table_of(
        pd.DataFrame({"key": ["500D8c5A", "500D8c5a"] * 9, "arm": ["Wave2", "wave2"] * 9})
    )
    assert [column.n_levels for column in table.columns] == [2, 1]


def labels_of(columns, names="tags"):
    table = columns if hasattr(columns, "n_rows") else table_of(pd.DataFrame(columns).assign(x=1))
    found = select_labels(table, LabelRequest(np.ravel(names).tolist()), Limits())
    return [
        {name for name, has in zip(found.names, row, strict=True) if has} for row in found.present
    ]


SETS = [["C#"], ["java"], ["e-mail"], ["C#", "java"], ["java", "e-mail"], ["e-mail", "C#"]] * 2


@pytest.mark.parametrize("sign", ["#", "/", " & ", "::", " > ", "+", "~", "^", "\\", "•", " - "])
def test_any_sign_that_joins_other_labels_separates(sign):
    assert labels_of({"tags": list(map(sign.join, SETS))}) == list(map(set, SETS))


@pytest.mark.parametrize(
    "spelt",
    [
        lambda tags: "".join(f"<{tag}>" for tag in tags),
        lambda tags: "".join(f"[{tag}]" for tag in tags),
        lambda tags: json.dumps({"choices": tags}),
        lambda tags: str([{"id": 3, "name": tag, "default": False} for tag in tags]),
        lambda tags: json.dumps({tag: tag in tags for tag in ("C#", "java", "e-mail")}),
    ],
)
def test_structured_tags_are_parsed(spelt):
    assert labels_of({"tags": list(map(spelt, SETS))}) == list(map(set, SETS))


def test_an_object_in_json_lines_holds_tags_too():
    rows = [{"x": 1, "tags": {"choices": tags} if tags[1:] else tags[0]} for tags in SETS]
    assert labels_of(read("\n".join(map(json.dumps, rows)))) == list(map(set, SETS))


def test_classes_with_signs_stay_whole_and_a_nameless_object_is_refused():
    classes = ["R&B", "bug/ui", "C", "C#", "C++", "follow-up", "follow", "<18"]
    assert labels_of({"tags": classes}) == [{name} for name in classes]
    with pytest.raises(spinet.SpinetError, match="names a tag"):
        labels_of({"tags": ['[{"id": 1}]', '[{"id": 2}]', '[{"id": 3}]']})


@pytest.mark.parametrize("form", ["[{}, {}, {}]", "[{}. {}. {}.]", "{} {} {}", "{}|{}|{}"])
def test_vectors_give_labels_by_position(form):
    vectors = [(1, 0, 1), (0, 1, 0), (0, 0, 0), (1, 1, 0)]
    found = labels_of({"tags": [form.format(*vector) for vector in vectors]})
    assert found == [{"0", "2"}, {"1"}, set(), {"0", "1"}]


def test_several_columns_of_tags_are_joined_and_ratings_are_not():
    slots = pd.DataFrame(SETS, columns=["first", "second"])
    assert labels_of(slots, ["first", "second"]) == list(map(set, SETS))
    assert labels_of(slots.set_axis(["tags", "tags.1"], axis=1)) == list(map(set, SETS))
    words = RATINGS.map(lambda point: ["low", "mid", "high"][point // 2])
    with pytest.raises(spinet.SpinetError, match="not binary"):
        labels_of(words, ["item1", "item2"])


def test_a_tag_with_a_stray_full_stop_is_a_warning():
    table = table_of(pd.DataFrame({"tags": ["billing", "login"] * 5 + ["billing."], "x": 1}))
    found = select_labels(table, LabelRequest(["tags"]), Limits())
    assert "'billing.' with 'billing'" in notice(found, "similar-tags")


MOMENTS = pd.Series(pd.date_range("2021-09-25 08:30", periods=20, freq="77h").repeat(3))
SECONDS = (MOMENTS - pd.Timestamp("1970-01-01")).dt.total_seconds().astype(int)
RNG = np.random.default_rng(0)
FORMS = [
    "%d-%b-%y", "%d/%b/%y %I:%M %p", "%B %d, %Y", "%a, %d %b %Y %H:%M:%S GMT", "%b %Y", "%Y-%m",
    "%a %b %d %H:%M:%S %Y", "%d. %B %Y", "%Y%m%d",
    "%d%b%Y", "%Y年%m月%d日", "%A, %B %d, %Y at %H:%M",
]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        *(("x", MOMENTS.dt.strftime(form), "date") for form in FORMS),
        *(("x", SECONDS * unit, "date") for unit in (1, 10**3, 10**9)),
        ("x", SECONDS / 86_400 + 25_569, "date"),
        ("Opened", RNG.integers(30_000, 45_000, 60), "date"),
        ("x", 100_000 + RNG.integers(1, 9, 60).cumsum(), "id"),
        ("x", RNG.permutation(150)[:60] + 1000, "id"),
        ("Ticket #", RNG.permutation(90_000)[:60], "id"),
        ("salary", RNG.integers(30_000, 55_000, 60), "feature"),
        ("price", np.sort(RNG.permutation(90_000)[:60]), "feature"),
        ("plan", ["Market 10", "Decoy 20", "Basic 30"] * 20, "feature"),
    ],
)
def test_dates_and_ticket_numbers_are_no_features(name, values, role):
    plan = spinet.plan_classifier(tickets(60).assign(**{name: values}), labels="tags")
    assert plan.columns[-1].role == role


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["$1,234.50", "-$5", "($7.25)"], [1234.5, -5, -7.25]),
        (["$1,234", "$2,500", "$3"], [1234, 2500, 3]),
        (["1.234,50 €", "12,00 €", "3 €"], [1234.5, 12, 3]),
        (["USD 12.5", "USD 3", "0"], [12.5, 3, 0]),
        (["$5", "€5", "£5"], ["$5", "€5", "£5"]),
        (["$0", "$1-$10", "over $10"], ["$0", "$1-$10", "over $10"]),
    ],
)
def test_amounts_in_one_currency_are_numbers(written, expected):
    assert spinet.read(pd.DataFrame({"amount": written})).to_frame()["amount"].tolist() == expected


def saved(frame, form):
    if form == "csv":
        return frame.to_csv(index=False)
    frame.to_excel(content := io.BytesIO(), index=False)
    return content.getvalue()


@pytest.mark.parametrize("form", ["csv", "xlsx"])
@pytest.mark.parametrize("between", ["header", "sum", "mean"])
def test_what_stands_between_the_rows_is_no_person(form, between):
    people, parts = RATINGS.assign(site=np.repeat(["North", "South"], 30)).iloc[:, ::-1], []
    for site, group in people.groupby("site"):
        row = list(people)
        if between != "header":
            row = [f"{site} {between.title()}", *group.iloc[:, 1:].agg(between).round(2)]
        parts += [group.astype(object), pd.DataFrame([row], columns=list(people))]
    table = read(saved(pd.concat(parts), form))
    assert cells(table) == cells(table_of(people))
    assert "lines 32, 63" in notice(table, "rows-skipped")


def test_an_answer_called_average_and_a_person_who_ticks_everything_stay():
    health = RATINGS.assign(health=["Good", "Poor", "Good", "Average", "Poor"] * 12).iloc[:, ::-1]
    assert table_of(health).n_rows == 60
    ticks = pd.DataFrame(np.where(RATINGS.iloc[:, :3] > 2, ["sad", "tired", "tense"], ""))
    assert table_of(ticks.set_axis(["sad", "tired", "tense"], axis=1)).n_rows == 60


def test_a_sas_file_keeps_its_labels_and_dates(tmp_path):
    frame = RATINGS.assign(seen=pd.Timestamp("2024-03-01").date())
    pyreadstat.write_xport(frame, tmp_path / "data.xpt", column_labels={"item1": "Sad?"})
    table = read((tmp_path / "data.xpt").read_bytes())
    assert (table.columns[0].label, cells(table)["seen"][0]) == ("Sad?", "2024-03-01")
    assert cells(table)["item2"] == RATINGS["item2"].tolist()


def test_previews_are_nobody_unless_they_are_asked_for():
    rows = tickets(60).join(RATINGS).assign(ResponseId=[f"R_{at}" for at in range(60)])
    rows = rows.assign(DistributionChannel=["preview"] * 10 + ["anonymous"] * 50)
    assert spinet.plan_classifier(rows, labels="tags").n_rows == 50
    assert spinet.plan_network(rows, method="glasso").n_rows == 50
    asked = {"DistributionChannel": ["preview", "anonymous"]}
    assert spinet.plan_network(rows, method="glasso", where=asked).n_rows == 60
