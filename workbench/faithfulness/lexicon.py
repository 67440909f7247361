"""General English word lists. None comes from a dataset."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = _words(
    """a an the and or but of in on at to for from by with as into is are was were be been being am has have
    had having do does did it its he his him she her they their them this that these those there here which
    who whom whose where when while what also both so than then such s st nd rd th can could will would
    you your we our i well too however although though if about within"""
)
PRONOUNS = _words("it its he his him she her they their them this who whose which")
NEGATIONS = _words("not no non never t without nor neither cannot")
ABBREVIATIONS = _words("mr mrs ms dr prof st jr sr no vs inc ltd co corp gen lt col mt ft approx sq fc")

_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty"""
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_TENS = "thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {
    **{word: str(n) for series in (_CARDINALS, _ORDINALS) for n, word in enumerate(series.split())},
    **{word: str(30 + 10 * n) for n, word in enumerate(_TENS.split())},
}
SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}

# Words that count as forms of the first of their group: irregular forms, units, and countries' adjectives.
_GROUPS = """birth born; death die died dies dead; lead led leader leaders leads leading; build built builder
    building buildings; write wrote written writer writers writes author authors authored; speak spoken speaks
    language languages; spouse married wife husband; child children kid kids son daughter family families;
    metre metres meter meters m; kilometre kilometres kilometer kilometers km kms; centimetre centimetres
    centimeter centimeters cm; millimetre millimetres millimeter millimeters mm; kilogram kilograms kg kgs;
    gram grams g; foot feet ft; inch inches; minute minutes min mins; square sq; centre center centres;
    colour color colours colors; organisation organization; saint st; doctor dr; junior jr;
    france french; spain spanish spaniards; denmark danish danes; netherlands dutch; greece greek greeks;
    turkey turkish turks; england english; britain british; ireland irish; wales welsh; scotland scottish;
    switzerland swiss; sweden swedish; norway norwegian; finland finnish; poland polish; china chinese;
    portugal portuguese; philippines filipino filipinos philippine; thailand thai; italy italian italians;
    mexico mexican mexicans; canada canadian canadians; germany german germans; peru peruvian"""
SYNONYMS = {word: group.split()[0] for group in _GROUPS.split(";") for word in group.split()}

# Whole names that have other common names.
ALIASES = {
    "united states": ("america", "american", "usa", "u s a"),
    "united states of america": ("united states", "america", "american", "us", "u s"),
    "americans": ("united states", "us", "u s"),
    "united kingdom": ("britain", "great britain", "british"),
    "soviet union": ("ussr", "soviet"),
}
