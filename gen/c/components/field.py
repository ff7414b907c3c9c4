"""F_p and F_p², on which every other component rests."""

from isoproof.gen.c.component import Component
from isoproof.gen.c.field_files import FIELD_SOURCES, field_files

COMPONENT = Component(
    "field", files=FIELD_SOURCES, generate=lambda context: field_files(context.layout)
)
