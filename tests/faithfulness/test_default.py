"""The default method on model-written texts, about things that it was not trained on."""

import pickle
import re

import pytest

from workbench import WorkbenchError
from workbench.faithfulness import METHODS, Judgement, get_method, verbalise
from workbench.records import Case, Input

MIRA = (
    ("Mira_Holt", "birthPlace", "Bergen"),
    ("Mira_Holt", "birthDate", "1961-03-09"),
    ("Mira_Holt", "doctoralAdvisor", "Jonas_Lie"),
)
RIGHT = "Mira Holt was born in Bergen on March 9th, 1961. Her doctoral advisor was Jonas Lie."
PUB = (("The Anchor", "eatType", "pub"), ("The Anchor", "familyFriendly", "no"))


def statuses(judgement):
    return [fact.status for fact in judgement.facts]


def marked(judgement, text):
    return [(text[span.start : span.end], span.kind) for span in judgement.unsupported]


@pytest.mark.parametrize(
    ("triples", "text"),
    [
        (MIRA, RIGHT),
        (MIRA, "mira holt was born in bergen on march 9th , 1961 . her doctoral advisor was jonas lie ."),
        (MIRA, "Jonas Lie advised the doctorate of Mira Holt, who was born on 9 March 1961 in Bergen."),
        (MIRA, "mira holt -lrb- born in bergen on 9 march 1961 -rrb- &apos;s doctoral advisor is jonas lie"),
        ([("Mira_Holt", "almaMater", "Tromsø_College")], "The alma mater of Mira Holt is Tromsø College."),
        (PUB, "The Anchor is a pub that does not welcome children."),
        ([("Tern", "hullLength", "1250.5 (centimetres)")], "The hull of Tern is 1,250.5 cm long."),
        ([("Holt_Marine", "revenue", "1800000000")], "Holt Marine has a revenue of 1.8 billion."),
        ([("Tern", "restoredBy", "Holt_Marine")], "Holt Marine restored Tern."),
    ],
)
def test_correct_texts_raise_no_flag(judge, triples, text):
    judgement = judge(triples, text)
    assert not judgement.omission
    assert not judgement.hallucination
    assert not judgement.unsupported
    assert not any(fact.repeated for fact in judgement.facts)


def test_a_said_fact_has_its_words_and_its_evidence(judge):
    fact = judge(MIRA, RIGHT).facts[2]
    assert [RIGHT[start:end] for start, end in fact.spans] == ["doctoral advisor", "Jonas Lie"]
    assert 0.5 < fact.probability <= 1
    assert "Tested “The doctoral advisor of Mira Holt is Jonas Lie.”" in fact.evidence


def test_a_dropped_fact_is_omitted(judge):
    judgement = judge(MIRA, "Mira Holt was born in Bergen on 9 March 1961.")
    assert statuses(judgement) == ["said", "said", "omitted"]
    assert "“Jonas Lie” was not found" in judgement.facts[2].evidence
    assert not judgement.hallucination
    assert judgement.omission_score > judge(MIRA, RIGHT).omission_score


@pytest.mark.parametrize(
    ("triples", "text", "fact", "words"),
    [
        (MIRA, RIGHT.replace("Bergen", "Lisbon"), 0, "Lisbon"),
        (MIRA, RIGHT.replace("1961", "1971"), 1, "1971"),
        (MIRA[2:], "Mira Holt was the doctoral advisor of Jonas Lie.", 0, "Jonas Lie|Mira Holt"),
        (
            [("Holt_Marine", "owner", "Jonas_Lie")],
            "Holt Marine owns Jonas Lie.",
            0,
            "Jonas Lie|Holt Marine|owns",
        ),
        (MIRA, f"{RIGHT[:48]} Mira Holt was the doctoral advisor of Jonas Lie.", 2, "Jonas Lie|Mira Holt"),
        (MIRA[:1], "Mira Holt died in Bergen.", 0, "died"),
        ([("Tern", "hullLength", "1250.5 (centimetres)")], "The hull of Tern is 1,520.5 cm long.", 0, "520"),
        (PUB, "The Anchor is a family friendly pub.", 1, "family"),
    ],
)
def test_a_wrong_value_or_direction_is_distorted_and_intrinsic(judge, triples, text, fact, words):
    judgement = judge(triples, text)
    assert statuses(judgement) == ["distorted" if n == fact else "said" for n in range(len(triples))]
    assert judgement.hallucination
    assert any(re.search(words, span) and kind == "intrinsic" for span, kind in marked(judgement, text))


def test_an_invented_fact_is_extrinsic(judge):
    text = f"😀 {RIGHT} She plays for Real Madrid."
    judgement = judge(MIRA, text)
    assert not judgement.omission
    assert any("Real Madrid" in span and kind == "extrinsic" for span, kind in marked(judgement, text))
    assert all(span.start >= text.index("She") and span.evidence for span in judgement.unsupported)
    assert judgement.hallucination_score > judge(MIRA, RIGHT).hallucination_score


def test_repetition_is_noted_and_sets_neither_flag(judge):
    judgement = judge(MIRA, f"{RIGHT} Mira Holt was born in Bergen.")
    assert [fact.repeated for fact in judgement.facts] == [True, False, False]
    assert not judgement.omission
    assert not judgement.hallucination


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("text", ["", " \n"])
def test_an_empty_text_omits_every_fact_and_needs_no_model(name, text):
    (judgement,) = get_method(name).judge([Case(Input("", MIRA), [text])])
    assert statuses(judgement) == ["omitted"] * 3
    assert (judgement.omission_score, judgement.hallucination) == (1, False)


def test_thirty_facts(judge):
    people = ["Mira Holt", "Jonas Lie", "Ada Brun", "Per Dahl", "Siv Moen", "Tor Vik"]
    values = {
        "birthPlace": "Bergen Lisbon Quito Hanoi Accra Perth",
        "employer": "Equinor Nokia Siemens Toyota Nestle Airbus",
        "birthYear": "1961 1948 1975 1983 1939 1990",
        "instrument": "Cello Banjo Flute Oboe Harp Tuba",
        "spouse": "Ingrid Carlos Yuki Amara Pavel Fatima",
    }
    triples = [(person, p, row.split()[n]) for n, person in enumerate(people) for p, row in values.items()]
    sentences = [verbalise(triple) for triple in triples]
    assert judge(triples, " ".join(sentences)).statistics()[:4] == [1, False, False, True]
    text = " ".join(sentences[:27] + sentences[28:]) + " Tor Vik won the Nobel Prize."
    judgement = judge(triples, text)
    assert [n for n, status in enumerate(statuses(judgement)) if status != "said"] == [27]
    assert [span for span, _ in marked(judgement, text) if "Nobel" in span]


def test_a_pronoun_late_in_a_long_text_has_its_subject(judge):
    triples = [*MIRA[:2], ("Jonas_Lie", "birthPlace", "Quito"), ("Jonas_Lie", "employer", "Nokia")]
    text = "Mira Holt was born in Bergen on 9 March 1961. " * 6 + "Jonas Lie was born in Quito. "
    assert not judge(triples, text + "He was born in Quito. " * 20 + "He works for Nokia.").omission


def test_the_end_of_a_long_text_is_read(judge):
    text = "Mira Holt was born in Bergen on 9 March 1961. " * 70 + "Her doctoral advisor was Jonas Lie."
    assert judge(MIRA, text).statistics()[:4] == [1, False, False, True]
    text += " She plays for Real Madrid."
    assert "Real Madrid" in marked(judge(MIRA, text), text)[-1][0]


@pytest.mark.parametrize(
    "text", ["<unk> <unk> $ * [SEP]", "x" * 900, "9" * 400, "北京" * 40, "a\x00\u200b b", "..."]
)
def test_noise_omits_every_fact_and_survives_storage(judge, text):
    judgement = judge(MIRA, text)
    assert "said" not in statuses(judgement)
    assert 0 <= judgement.omission_score <= 1
    assert 0 <= judgement.hallucination_score <= 1
    assert Judgement.from_json(judgement.to_json()).to_json() == judgement.to_json()


def test_a_verdict_does_not_depend_on_the_batch(judge):
    texts = [RIGHT, "", RIGHT.replace("Bergen", "the town of Lisbon"), RIGHT[:48]]
    alone = [judge(MIRA, text).statistics() for text in texts]
    together = pickle.loads(pickle.dumps(get_method())).measure([Case(Input("", MIRA), texts)])
    assert together.statistics.tolist() == [pytest.approx(list(map(float, row)), abs=1e-4) for row in alone]


def test_a_template_is_what_gets_tested(judge):
    triples, text = [("Mira_Holt", "P184", "Jonas_Lie")], "Jonas Lie was the teacher of Mira Holt."
    assert not judge(triples, text, templates={"P184": "<s> was taught by <o>."}).omission
    assert judge(triples, text, templates={"P184": "<s> is married to <o>."}).omission


@pytest.mark.parametrize("name", METHODS)
def test_a_template_changes_only_the_inputs_that_use_it(name):
    plain, edited = get_method(name), get_method(name, templates={"eatType": "<s> is run as a <o>."})
    assert plain.key == edited.key
    assert plain.context(Input("", MIRA)) == edited.context(Input("", MIRA))
    assert plain.context(Input("", PUB)) != edited.context(Input("", PUB))


def test_russian(judge):
    text = "Мира Холт родилась в Бергене 9 марта 1961 года."
    assert judge(MIRA[:2], text, lang="ru").statistics()[:4] == [1, False, False, True]
    assert statuses(judge(MIRA, text, lang="ru")) == ["said", "said", "omitted"]
    assert judge(MIRA[:2], f"{text} Она играет за мадридский «Реал».", lang="ru").hallucination


def test_only_unmeasured_languages_have_a_caveat():
    assert [lang for lang in ("en", "EN-gb", "ru", "ga", "de_AT") if get_method(lang=lang).caveat] == [
        "ga",
        "de_AT",
    ]
    assert "English only" in get_method("dusek-kasner", lang="ru").caveat
    assert len({get_method().key, get_method(lang="ru").key, get_method("dusek-kasner").key}) == 3


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_the_stated_download_size_is_the_real_one(require_models, lang):
    (model,) = get_method(lang=lang).models
    require_models(model)
    size = sum(path.stat().st_size for path in model.folder().iterdir() if path.is_file())
    assert model.megabytes == pytest.approx(size / 1e6, rel=0.05)


def test_an_unknown_method_lists_the_known():
    with pytest.raises(WorkbenchError, match="default, dusek-kasner"):
        get_method("nli")
