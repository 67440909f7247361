"""Word lists for making faulty texts."""

import re

# Exchanging two predicates of one family, or turning a symmetric one round, may leave the text true.
FAMILIES = [
    re.compile(pattern)
    for pattern in (
        r"locat|countr|city|state|region|part|area$|district|municip|origin|nationality|headq|site|campus|address|"
        r"ground|assembly|residence|town|near",
        r"leader|president|mayor|chair|key person|manager|coach|director|chief|head|dean|chancellor",
        r"club|team",
        r"name|title|abbrev",
        r"ingredient|material",
        r"author|creat|writ|design|architect|build|manufact|found|produc",
        r"own|operat|parent|affiliat|tenant|employ",
        r"type|class|categor|genre|style|course|occupation|profession|background|office|industry|service",
        r"date|year|establ|start|launch",
        r"language|spoken|demonym|ethnic",
        r"related|similar|compar|variation|associat|deriv",
        r"elevation|height",
        r"successor|followed",
        r"predecessor|preceded",
    )
]
SYMMETRIC = re.compile(
    r"spouse|associat|related|similar|compar|variation|name|abbrev|while|near|demonym|fusion"
)
PLACES = FAMILIES[0]
# Model-written.
DESCRIPTIONS = """famous popular renowned award-winning historic beautiful small large former late successful
    American British French German Italian Japanese Russian Indian influential 19th-century 1987 2004"""
REMARKS = [
    *("It is known for its {} style.", "It has become very {} over the years.", "It attracts many visitors."),
    *("It was well received by critics.", "They are considered one of the most {} in the world."),
    *(
        "This made a significant contribution to the field.",
        "It offers a {} atmosphere and friendly service.",
    ),
]
# A word of the text: what the predicate or unit must hold for it to matter, and what makes it false.
OPPOSITES = {
    **{"born": ("birth", "buried"), "died": ("death", "was born"), "above": ("above", "below")},
    **{"north": ("north", "south"), "southeast": ("southeast", "northwest"), "west": ("west", "east")},
    **{
        "preceded": ("preced", "followed"),
        "followed": ("follow", "preceded"),
        "former": ("former", "current"),
    },
    **{
        "succeeded": ("success", "preceded"),
        "largest": ("largest", "smallest"),
        "length": ("length", "width"),
    },
    **{"kilometres": ("kilomet", "miles"), "km": ("kilomet", "kg"), "metres": ("metres", "feet")},
    **{"days": ("days", "years"), "minutes": ("minutes", "hours"), "kilograms": ("kilogram", "pounds")},
}
