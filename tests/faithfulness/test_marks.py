from workbench.faithfulness import verbalise
from workbench.faithfulness.alignment import Alignment
from workbench.faithfulness.marks import Marker, Match, Named, Role
from workbench.faithfulness.words import split_words, unescaped


def marks(triple, text):
    """By word: the fact's marks, and the text's."""
    alignment, sentence = Alignment([triple], text), verbalise(triple, qualified=True)
    marker, words = Marker(alignment, range(len(alignment.words))), split_words(sentence)
    of_fact = list(
        zip((w.key for w in words), marker.mark_fact(alignment.facts[0], sentence, words), strict=True)
    )
    return of_fact, dict(zip((word.key for word in alignment.words), marker.mark_text(), strict=True))


def test_an_object_inside_the_subject_is_told_from_it():
    fact, _ = marks(("Bergen_Airport_(old)", "cityServed", "Bergen"), "Bergen Airport is closed.")
    assert [(word, mark.role, mark.named) for word, mark in fact] == [
        ("bergen", Role.SUBJECT, Named.WHOLLY),
        ("airport", Role.SUBJECT, Named.WHOLLY),
        ("old", Role.QUALIFIER, Named.NO_VALUE),
        ("serves", Role.WORDING, Named.NO_VALUE),
        ("bergen", Role.OBJECT, Named.INSIDE_ANOTHER),
    ]


def test_another_name_for_a_value_is_present_and_linked_to_it():
    fact, text = marks(("Tern", "country", "United_States"), "Tern sails from the USA.")
    assert text["usa"].match == dict(fact)["states"].match == Match.PRESENT
    assert text["usa"].link == dict(fact)["states"].link != text["tern"].link
    assert text["sails"][:2] == (Match.ABSENT, Role.PROSE)


def test_tokenisers_escapes_are_punctuation():
    text = "amp -LRB- a &amp; b -rrb- &apos;s & quot ; &#91;"
    assert [word.key for word in split_words(text)] == ["amp", "a", "b", "s"]
    assert unescaped(text) == "amp ( a & b ) 's \" ["
