import pandas as pd
import pytest

from helpers import read_titles, with_titles

TITLES = ["Léon", "Fly, The", '"Odd" Film', "1984"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'movieId,title,genres\n1,Léon,a|b\n2,"Fly, The",c\n3,"""Odd"" Film",\n4,1984,d\n5,,e\n',
        'Our films, spring\r\n\r\nName;ID\r\nLéon;1\r\nFly, The;2\r\n"Odd" Film;3\r\n1984;4\r\n',
        '1::Léon::Drama\n2::Fly, The::Horror\n3::"Odd" Film::Drama\n4::1984::Drama',
        'nr\tfilm\r1\tLéon\r2\tFly, The\r3\t"Odd" Film\r4\t1984\r1\tLéon',
    ],
)
def test_titles_as_people_save_them(tmp_path, text, encoding):
    (path := tmp_path / "titles.csv").write_bytes(text.encode(encoding))
    shown = with_titles(pd.DataFrame({"item": [1, 2, 3, 4, 5]}), read_titles(path))
    assert shown.title.tolist() == [*TITLES, "5"]


def test_a_workbook_keeps_text_ids_apart(tmp_path):
    table = pd.DataFrame({"ISBN": ["007", "7", "NA", "x"], "Book-Title": TITLES})
    with pd.ExcelWriter(path := tmp_path / "titles.xlsx") as writer:
        table.to_excel(writer, sheet_name="books", index=False)
        table.head(1).to_excel(writer, sheet_name="old", index=False)
    with pytest.raises(ValueError, match="sheet="):
        read_titles(path)
    assert read_titles(path, sheet="books").title.to_dict() == dict(table.to_numpy())


def test_a_blank_sheet_needs_no_option(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "titles.xlsx") as writer:
        pd.DataFrame().to_excel(writer, sheet_name="blank")
        pd.DataFrame({"id": [1], "title": ["Up"]}).to_excel(writer, sheet_name="films", index=False)
    assert read_titles(path).title.to_dict() == {1: "Up"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,title\n1,Up\n2,Fly, The", r"titles\.csv: line 3: the row has more fields"),
        ("id,title\n1,Up\n1,Heat", "line 3: the item already has a different title"),
        ("id,title\n,Up", "line 2: the item is empty"),
        ("Up\nHeat", "found no rows with an item's id and its title"),
    ],
)
def test_faults_are_named(tmp_path, text, words):
    (path := tmp_path / "titles.csv").write_text(text)
    with pytest.raises(ValueError, match=words):
        read_titles(path)
