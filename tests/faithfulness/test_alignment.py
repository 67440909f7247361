import random

import pytest

from workbench.faithfulness import align
from workbench.faithfulness.alignment import Alignment
from workbench.faithfulness.pieces import halves
from workbench.faithfulness.reader import pieces
from workbench.faithfulness.words import split_sentences, split_words


def said(triples, text):
    return [" | ".join(text[start:end] for start, end in spans) for spans in align(triples, text)]


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("2777.0", "2,777"),
        ("2777.5", "2 , 777 . 5"),
        ("1800000000", "1.8 billion"),
        ("3992.88", "3993"),
        ("4", "four"),
        ("84.0 (kilograms)", "84 kg"),
        ("1961-03-09", "March 9th, 1961"),
        ("1961-03-09", "09/03/1961"),
        ("Tromsø", "tromso"),
        ("Holt_&_Lie", "holt &amp; lie"),
        ("United_States", "U.S"),
        ("Tern_(yacht)", "TERN"),
        ("Moskva", "Москва"),
    ],
)
def test_a_value_is_found_however_it_is_written(value, words):
    assert said([("Q", "p", value)], f"😀 It has {words}.") == [words]


@pytest.mark.parametrize(
    ("value", "words"), [("2777", "2778"), ("5", "3.5"), ("1961-03-09", "9 people"), ("Oslo", "Bergen")]
)
def test_another_value_is_not_found(value, words):
    assert said([("Q", "p", value)], f"It has {words}.") == [""]


def test_facts_with_one_object_get_their_own_mentions():
    triples = [("Mira", "deathPlace", "Bergen"), ("Mira", "birthPlace", "Bergen")]
    text = "Mira was born in Bergen. She died in Bergen."
    died, born = align(triples, text)
    assert min(died)[0] == text.index("died")
    assert max(born)[1] == text.index(".")


def test_a_name_inside_a_longer_one_is_not_taken_for_it():
    text = "Bergen Airport serves Bergen."
    triples = [("Bergen_Airport", "cityServed", "Bergen"), ("Bergen_Airport", "owner", "Avinor")]
    assert said(triples, text) == ["serves Bergen", ""]


@pytest.mark.parametrize(
    ("text", "repeated"),
    [
        ("Tern weighs 840.0 kg. It was made in Norway. Norway has Oslo as its capital.", []),
        ("Tern weighs 840.0 kg. Tern weighs 840 kg.", [0]),
        ("Tern was made in Norway. Tern was made in Norway.", [1]),
        ("Tern was made in Norway. Norway is big. Norway has Oslo as its capital. The capital is Oslo.", [2]),
    ],
)
def test_repeated_facts(text, repeated):
    triples = [
        ("Tern", "weight", "840.0 (kilograms)"),
        ("Tern", "country", "Norway"),
        ("Norway", "capital", "Oslo"),
    ]
    alignment = Alignment(triples, text)
    assert [n for n, fact in enumerate(alignment.facts) if alignment.is_repeated(fact)] == repeated


def test_sentences_do_not_end_at_initials_or_decimal_points():
    text = "dr. m. holt is 1 . 7 m tall . she sails ."
    assert [text[start:end] for start, end in split_sentences(text)] == [
        "dr. m. holt is 1 . 7 m tall .",
        "she sails .",
    ]


@pytest.mark.parametrize(
    ("text", "words"), [("भारत की राजधानी", ["भारत", "की", "राजधानी"]), ("北京2008", ["北", "京", "2008"])]
)
def test_words_of_other_scripts(text, words):
    assert [text[word.start : word.end] for word in split_words(text)] == words


def test_on_random_texts_spans_are_in_order_and_pieces_miss_nothing():
    chance = random.Random(0)
    parts = [
        *"Oslo oslo Bergen born in 1961 03 9 , . . - ( ) <unk> 😀 é\u0301 1e999 no yes _ 北京".split(),
        "\n",
        "9" * 99,
    ]
    for _ in range(120):
        triples = [tuple(chance.choices(parts, k=3)) for _ in range(chance.choice([1, 4, 30]))]
        text = chance.choice([" ", " ", ""]).join(chance.choices(parts, k=chance.choice([0, 3, 40, 300])))
        for spans in align(triples, text):
            edges = [0, *(edge for span in spans for edge in span), len(text)]
            assert edges == sorted(edges)
        alignment = Alignment(triples, text)
        if alignment.words:
            found = list(pieces(alignment))
            assert {n for piece in found for n in piece.facts} == set(range(len(triples)))
            assert {n for piece in found for n in piece.window} == set(range(len(alignment.words)))
            assert "".join("".join(halves(text)).split()) == "".join(text.split())
