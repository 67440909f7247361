"""A fact as an English sentence: by the user's template, a built-in one, or the predicate's grammar."""

import re
from collections.abc import Mapping

from workbench.faithfulness.templates import fill
from workbench.faithfulness.values import Value, predicate_words, read_value
from workbench.records import Triple

# Common predicates of DBpedia, Wikidata and E2E that read badly as "The <predicate> of <s> is <o>."
# Keys are lower-cased, without spaces. `<when>` is "on" before a full date, and otherwise "in".
_BUILT_IN = {
    key: template
    for template, keys in {
        "<s> was born in <o>.": "birthplace placeofbirth",
        "<s> was born <when> <o>.": "birthdate birthyear dateofbirth",
        "<s> died in <o>.": "deathplace placeofdeath",
        "<s> died <when> <o>.": "deathdate deathyear dateofdeath",
        "<s> is located in <o>.": "location city state district municipality",
        "<s> is in <o>.": "area",
        "<s> is from <o>.": "origin countryorigin countryoforigin hometown stateoforigin",
        "<s> is <a> <o>.": "eattype type instanceof",
        "<s> serves <o> food.": "food",
        "<s> serves <o>.": "cityserved regionserved",
        "<s> studied at <o>.": "almamater educatedat",
        "<s> is described in <o>.": "describedbysource",
        "<s> has played for <o>.": "club formerteam team",
        "<s> is associated with <o>.": "associatedbandorassociatedmusicalartist",
        "<s> stars <o>.": "starring",
        "<s> contains <o>.": "ingredient",
        "<s> received <o>.": "award awardreceived",
        "<s> fought in <o>.": "battle battles",
        "<s> served in <o>.": "militarybranch",
        "<s> was a crew member of <o>.": "mission",
        "<s> was founded in <o>.": "foundationplace",
        "<s> was founded <when> <o>.": "foundingdate foundingyear",
        "<s> was completed <when> <o>.": "completiondate",
        "<s> was released <when> <o>.": "releasedate",
        "<s> became active <when> <o>.": "activeyearsstartyear activeyearsstartdate",
        "<s> stopped being active <when> <o>.": "activeyearsendyear activeyearsenddate",
        "<s> was in office while <o> was president.": "inofficewhilepresident",
        "<s> was in office while <o> was vice president.": "inofficewhilevicepresident",
        "<s> was in office while <o> was prime minister.": "inofficewhileprimeminister",
        "<s> was in office while <o> was monarch.": "inofficewhilemonarch",
        "The people of <s> are called <o>.": "demonym",
        "<o> is a leader of <s>.": "leader leadername",
        "<o> is an ethnic group in <s>.": "ethnicgroup ethnicgroups",
    }.items()
    for key in keys.split()
}
_PREPOSITION = r"(by|in|to|of|at|on|for|with|from|as|after|before|into|near|under)"
_PARTICIPLE = r"(\w{2,}[^e]ed|used|born|built|known|made|written|spoken|held|sold|shown|given|found|won)"
_FINITE = r"(is|are|was|were|has|have|had|can|does)"
_VERBS = r"(serves|follows|contains|includes|owns|plays|uses|depicts|replaces|produces|offers|operates)"
# The first that matches the predicate's words decides.
_GRAMMAR = [
    (r"has to its (.*)", r"<s> has <o> to its \1."),
    (r"number of (.*s)", r"<s> has <o> \1."),
    (rf"({_FINITE}|{_VERBS})( .*)?", r"<s> \g<0> <o>."),
    (rf"\w+[^su]s {_PREPOSITION}", r"<s> \g<0> <o>."),
    (rf"(\w+ )?{_PARTICIPLE}( .*)? {_PREPOSITION}", r"<s> is \g<0> <o>."),
    (rf"(.* )?{_PREPOSITION}", r"<s> is \g<0> <o>."),
]


def verbalise(triple: Triple, templates: Mapping[str, str] | None = None, *, qualified: bool = False) -> str:
    """One sentence that states the fact. `qualified` keeps the `(album)` of `Turn_Me_On_(album)`."""
    subject, object_ = read_value(triple[0]), read_value(triple[2])
    template = (templates or {}).get(triple[1]) or default_template(triple[1], object_)
    if qualified:
        return fill(template, subject.full_name, object_.full_name)
    return fill(template, subject.name, object_.name)


def default_template(predicate: str, object_: Value) -> str:
    words = predicate_words(predicate).replace("<", "‹")
    if object_.answer is not None:
        return _yes_or_no(words, object_.answer)
    when = "on" if object_.date else "in"
    key = words.lower().replace(" ", "")
    is_measure = object_.number is not None and "<when>" not in _BUILT_IN.get(key, "")
    if key in _BUILT_IN and not is_measure:
        if key == "food" and object_.name.lower().endswith("food"):
            return "<s> serves <o>."
        article = "an" if object_.name[:1].lower() in tuple("aeio") else "a"
        return _BUILT_IN[key].replace("<when>", when).replace("<a>", article)
    is_time = object_.date is not None or re.fullmatch(r"(\w+ ){0,2}[12]\d{3}", object_.name)
    if is_time and re.fullmatch(rf"(was )?(first |last )?{_PARTICIPLE}( {_PREPOSITION} .*)?", words):
        return f"<s> was {words.removeprefix('was ')} {when} <o>."
    for pattern, template in _GRAMMAR:
        if match := re.fullmatch(pattern, words):
            return match.expand(template)
    return f"The {words} of <s> is <o>."


def _yes_or_no(words: str, answer: bool) -> str:
    verb, _, rest = words.partition(" ")
    if verb in ("has", "have") and rest:
        return f"<s> has {rest}." if answer else f"<s> has no {rest}."
    if not (re.fullmatch(_FINITE, verb) and rest):
        verb, rest = "is", words
    return f"<s> {verb} {rest}." if answer else f"<s> {verb} not {rest}."
