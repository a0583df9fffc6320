import arff
import numpy as np
import pytest

from spinet.core.errors import InvalidInputError
from spinet.data.table.values import as_value
from tests.support.reading import cells, notice, read

HEAD = "@relation 'r: -C {}'\n@attribute a {{0,1}}\n@attribute b {{0,1}}\n@attribute c {{0,1}}\n"
THREE = HEAD + "@data\n0,1,1\n"


def xml(inside):
    return f'<labels xmlns="http://mulan.sourceforge.net/labels">{inside}</labels>'.encode()


def as_liac_reads_it(text):
    parsed = arff.loads(text)
    return {
        name: [None if value is None else as_value(value) for value in column]
        for (name, _), column in zip(
            parsed["attributes"], zip(*parsed["data"], strict=True), strict=True
        )
    }


@pytest.mark.slow
def test_every_public_arff_file_reads_as_in_liac_arff(shared):
    paths = sorted(shared.rglob("*.arff"))
    assert len(paths) >= 8
    for path in paths:
        label_list = path.with_name(path.stem.split("-")[0] + ".xml").read_bytes()
        table, text = read(path.read_bytes(), label_list=label_list), path.read_text()
        is_sparse = "\n{" in text
        expected = arff.loads(text, return_type=arff.COO if is_sparse else arff.DENSE)
        # liac-arff leaves the escapes in a name.
        assert table.names == [name.replace("\\'", "'") for name, _ in expected["attributes"]]
        assert len(table.labels) == label_list.count(b"<label ")
        ours = np.array([np.array(column.levels)[column.positions()] for column in table.columns])
        theirs = np.zeros(ours.T.shape)
        if is_sparse:
            values, rows, columns = expected["data"]
            theirs[rows, columns] = np.array(values, float)
        else:
            theirs = np.array(expected["data"], float)
        np.testing.assert_array_equal(ours.T, theirs)


def test_quotes_comments_and_missing_values_read_as_in_liac_arff():
    text = r"""% a comment
@RELATION demo
@ATTRIBUTE 'first name' STRING
@attribute "kind, really" {'a b', c, 'it\'s', '?'}
@attribute size REAL

@DATA
'Ann, 100% sure', 'a b', 1.5
% another
Bo,'it\'s',?
?,'?',-2e3
"""
    assert cells(read(text)) == as_liac_reads_it(text)


def test_a_sparse_row_takes_the_first_declared_value_for_what_it_omits():
    text = "@relation r\n@attribute a {1,0}\n@attribute b {YES,NO}\n@attribute c numeric\n"
    text += "@data\n{0 0, 2 5}\n{}\n{1 NO,2 ?}\n"
    expected = {"a": [0, 1, 1], "b": ["YES", "YES", "NO"], "c": [5, 0, None]}
    assert cells(read(text)) == expected == as_liac_reads_it(text)


def test_a_sparse_file_stores_only_its_entries():
    head = "".join(f"@attribute w{j} numeric\n" for j in range(2000))
    table = read(f"@relation r\n{head}@data\n" + "{5 1,1999 2}\n" * 3000)
    assert sum(len(column.cells) for column in table.columns) == 6000


@pytest.mark.parametrize(("count", "labels"), [(2, ["a", "b"]), (-1, ["c"])])
def test_mekas_count_gives_the_first_or_last_labels_and_names_them(count, labels):
    table = read(THREE.format(count))
    assert table.labels == labels
    assert repr(labels[0]) in notice(table, "labels-from-relation")


def test_a_nested_label_list_wins_over_mekas_count():
    table = read(THREE.format(1), label_list=xml('<label name="c"><label name="b"/></label>'))
    assert (table.labels, table.notices) == (["b", "c"], [])


def test_labels_are_never_guessed():
    assert read(THREE.format("")).labels is None


@pytest.mark.parametrize(
    ("text", "label_list", "cause"),
    [
        (HEAD.format(1), None, "no @data"),
        (HEAD.format(1) + "@data\n", None, "no rows"),
        (THREE.format(9), None, "-C 9"),
        (THREE.format(1) + "0,1\n", None, "Line 7 has 2 values"),
        (THREE.format(1) + "0,1,2\n", None, "Line 7 has '2' for 'c'"),
        (THREE.format(1) + "{3 1}\n", None, "index 3"),
        (THREE.format(1) + "{1 1,1 0}\n", None, "index 1 twice"),
        (THREE.format(1) + "{1 1}, {5}\n", None, "instance weight"),
        (THREE.format(1) + "0,'1,1\n", None, "quotes"),
        ("@relation r\n@attribute a numeric\n@data\nx\n", None, "must be a number"),
        ("@relation r\n@attribute a relational\n@data\n", None, "type"),
        (THREE.format(1), xml('<label name="z"/>'), "no column 'z'"),
        (THREE.format(1), xml(""), "lists none"),
        (THREE.format(1), b"a,b", "not plain XML"),
        (
            THREE.format(1),
            b'<!DOCTYPE l [<!ENTITY e "a">]><l><label name="&e;"/></l>',
            "not plain XML",
        ),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(text, label_list, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read(text, label_list=label_list)
