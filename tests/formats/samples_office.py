"""A presentation, a workbook and tables of text."""

from tests.formats.office_files import presentation_sample, workbook_sample

PRODUCTS = """sku,name,description,price
AB-1,Café chair,"Light, and ""easy"" to stack",12.50
AB-2,Garden table,"Seats four.
See https://example.com/table for more.",99
AB-3,,<p>Keeps <b>rain</b> out</p>,=D2*2
"""
PHRASES = """key\ttext
greeting\tGood morning, all
farewell\tSay "goodbye" at the café
"""


def samples():
    return {
        "harvest.pptx": presentation_sample(),
        "stock.xlsx": workbook_sample(),
        "products.csv": PRODUCTS.encode(),
        "phrases.tsv": PHRASES.encode(),
    }
