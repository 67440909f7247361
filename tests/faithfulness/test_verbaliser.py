import pytest

from workbench import WorkbenchError
from workbench.faithfulness import check_template, verbalise


@pytest.mark.parametrize(
    ("triple", "sentence"),
    [
        (("Mira_Holt", "birthPlace", "Bergen"), "Mira Holt was born in Bergen."),
        (("Mira_Holt", "date of birth", '"1961-03-09"'), "Mira Holt was born on 9 March 1961."),
        (("Mira_Holt", "BIRTH_YEAR", "1961"), "Mira Holt was born in 1961."),
        (("Mira_Holt", "favouriteTool", "Chisel"), "The favourite tool of Mira Holt is Chisel."),
        (("Tern_(yacht)", "restoredBy", "Holt_Ltd."), "Tern is restored by Holt Ltd."),
        (("Tern", "launched", "1988-06-01"), "Tern was launched on 1 June 1988."),
        (("Tern", "was sold at auction", "1990"), "Tern was sold at auction in 1990."),
        (("Tern", "numberOfCabins", "4"), "Tern has 4 cabins."),
        (
            ("Tern", "topSpeed", "0.50 (kilometrePerSeconds)"),
            "The top speed of Tern is 0.50 kilometres per second.",
        ),
        (("Oslo", "area", "454.0 (square kilometres)"), "The area of Oslo is 454 square kilometres."),
        (("The Anchor", "familyFriendly", "yes"), "The Anchor is family friendly."),
        (("The Anchor", "familyFriendly", "no"), "The Anchor is not family friendly."),
        (("The Anchor", "hasGarden", "no"), "The Anchor has no garden."),
        (("The Anchor", "eatType", "inn"), "The Anchor is an inn."),
        (("Tern", "code", "1988-13-45"), "The code of Tern is 1988-13-45."),
    ],
)
def test_facts_need_no_set_up(triple, sentence):
    assert verbalise(triple) == sentence


def test_a_template_is_filled_once_and_literally():
    templates = {"genre": "<subject> plays <O>"}
    assert verbalise(("<o>", "genre", r"\1_jazz"), templates) == r"<o> plays \1 jazz."
    assert verbalise(("Mira", "label", "ECM"), templates) == "The label of Mira is ECM."


@pytest.mark.parametrize(
    ("template", "cause"),
    [("<s> plays.", "lacks <o>"), ("<s> <p> <o>", "has <p>"), (["<s> <o>"], "one sentence")],
)
def test_a_bad_template_names_its_fault(template, cause):
    with pytest.raises(WorkbenchError, match=cause):
        check_template(template)
