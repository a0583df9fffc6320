from hypothesis import given
from hypothesis import strategies as st

from spinet.output.names import SHORT, abbreviated, shortened, width_of

OPENING = "Over the last two weeks, how often have you been bothered by "
WORDS = st.sampled_from(
    [OPENING, "sleep", "_", " ", "1", "2", "(2)", "情绪低落", "a" * 40, "trouble"]
)
NAMES = st.lists(st.lists(WORDS, min_size=1).map("".join), min_size=1, max_size=12, unique=True)


def test_long_names_with_a_common_opening_keep_what_tells_them_apart():
    endings = ["feeling tired", "feeling down", "poor appetite"]
    short = shortened([OPENING + ending for ending in endings], 30)
    assert all(ending in name for ending, name in zip(endings, short, strict=True))
    assert max(map(len, short)) <= 30


@given(NAMES)
def test_no_two_shortened_names_are_alike(names):
    assert len(set(shortened(names, 24))) == len(names)


@given(NAMES)
def test_names_inside_nodes_are_short_and_distinct(names):
    short = abbreviated(names)
    assert len(set(short)) == len(names)
    assert all(0 < width_of(name) <= SHORT for name in short)


def test_a_node_gets_its_first_letters_or_else_a_number():
    assert abbreviated(["sad", "sleep_trouble", "anxiety12"]) == ["sad", "SleTro", "anxi12"]
    assert abbreviated(["sad", OPENING + "noise", "1", "Do you often cry?"]) == [
        "sad",
        "2",
        "1",
        "3",
    ]
