"""Tables as pandas, R and spreadsheets write them. The plainer cases are in test_files.py."""

import pandas as pd
import pytest

import logicprob as lp

FRAME = pd.DataFrame({"who": ["oak", "fir"], "Tall": [True, False], "Bare": pd.array([True, None], "boolean")})
NAMED = FRAME.rename(columns={"who": "name"})
FACTS = ["Tall(oak)", "Bare(oak)", "~Tall(fir)"]


@pytest.fixture
def facts(tmp_path):
    """Text is taken as what a file holds. A table that is refused must leave nothing."""

    def observed(table, **options):
        if isinstance(table, str):
            (tmp_path / "trees.csv").write_bytes(table.encode())
            table = tmp_path / "trees.csv"
        reasoner = lp.Reasoner()
        try:
            reasoner.observe_table(table, **options)
        except lp.LogicprobError:
            assert not reasoner.statements()
            raise
        return [str(sentence) for _, sentence in reasoner.statements()]

    return observed


@pytest.mark.parametrize(
    "text",
    [
        NAMED.to_csv(),
        FRAME.to_csv(sep=";"),
        FRAME.set_index("who").rename_axis(None).to_csv(),
        NAMED.reset_index().to_csv(),
        "Unnamed: 0,who,Tall,Bare\n4,oak,True,True\n7,fir,False,",
        '"","name","Tall","Bare"\n"1","oak",TRUE,TRUE\n"2","fir",FALSE,NA\n',
        "ID,Tall,Name,Bare\n1,yes,oak,yes\n0,no,fir,",
        "#,who,Tall,Bare\n1,oak,yes,yes\n2,fir,no,",
        "Trees, north wood\n\nname,Tall,Bare\noak,yes,yes\nfir,no",
        "Trees, north wood,\n,,\nwho,Tall,Bare\noak,yes,yes\nfir,no,",
        "Trees, north wood, by the lake, in May\nname,Tall,Bare\noak,yes,yes\nfir,no,",
        'who,Tall,Notes,Bare\noak,yes,"old, and\nleaning",yes\nfir,no,,',
        "who,Tall,Bare\noak,yes,\nfir,,\noak,,yes\nwho,Tall,Bare\nfir,no,",
    ],
)
def test_ordinary_files_give_the_clean_table(facts, text):
    assert facts(text) == FACTS


@pytest.mark.parametrize(
    ("table", "name"),
    [
        (FRAME.set_index("who"), "who"),
        (FRAME.set_index("who"), None),
        (FRAME.rename_axis("id"), "who"),
        (NAMED.set_axis(["first", "second"]), None),
        (NAMED.to_dict(), None),
        (FRAME.to_dict(), "who"),
        (FRAME.to_dict("index"), "who"),
        (NAMED.to_dict("index"), None),
        (FRAME.set_index("who").to_dict("index"), None),
        ([list(FRAME.columns), *FRAME.itertuples(index=False)], None),
        ([{"name": "oak", "Tall": 1, "Bare": 1.0}, {"name": "fir", "Tall": 0, "Bare": pd.NA}], None),
    ],
)
def test_pandas_objects_give_the_clean_table(facts, table, name):
    assert facts(table, name=name) == FACTS


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("number,Odd\n0,no\n1,yes\n2,no", ["~Odd(0)", "Odd(1)", "~Odd(2)"]),
        (",Odd\n1,yes\n2,no", ["Odd(1)", "~Odd(2)"]),
        ("letter,Vowel\ne,y\nf,n\ng,n", ["Vowel(e)", "~Vowel(f)", "~Vowel(g)"]),
        ("Letters\nname,T,F\na,T,F", ["T(a)", "~F(a)"]),
        ("name,Comment\noak,yes", ["Comment(oak)"]),
        ("Tall,remarks\nyes,by the gate\nno,", ["Tall(row1)", "~Tall(row2)"]),
        (FRAME[["Tall"]].to_dict(), ["Tall(row1)", "~Tall(row2)"]),
    ],
)
def test_names_are_told_from_data(facts, table, expected):
    assert facts(table) == expected


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('name,Tall\noak,yes\n"fir,no\nelm,yes\nash,no\n', r"trees\.csv:3: .*quote"),
        ('name,Tall\n"fir,no\nelm,yes\n"ash,no\n', r"trees\.csv:2: .*quote"),
        ("Tall,Bare\nyes,no\nsort of,yes\nno,no", r":3: .*'Tall', found 'sort of'"),
        ("Tall,Bare\ny,n\nm,y\nn,n", r":3: .*'Tall', found 'm'"),
        ("Tall,Bare,Soil\nyes,no,clay\nno,no,sand", r":2: .*'Soil', found 'clay'"),
        ("Soil,Tall\nclay,yes\nsand,no\nclay,yes", r":2: .*'Soil', found 'clay'"),
        ("who,Tall\n\noak,fairly\nfir,no", r":3: .*'Tall', found 'fairly'"),
        ("oak,y,n\nfir,n,y\nelm,y,n", "names the predicates"),
        ("id,name,Tall\n1,oak,yes\n2,oak,yes", ":3: 'oak' has two ids"),
        (FRAME.set_index("who").to_dict(), "cannot tell whether 'Tall' is an individual or a predicate"),
        (FRAME.set_index(["who", "Tall"]), "MultiIndex"),
        ([["name", "Tall"], [10**5000, True]], "4,000 digits"),
    ],
)
def test_what_is_in_doubt_is_refused(facts, table, message):
    with pytest.raises(lp.LogicprobError, match=message):
        facts(table)


def test_the_caller_can_settle_the_doubt(facts):
    assert facts({"Oak": {"tall": True}}, name="name") == ["tall(Oak)"]
    assert facts("Tall,tree\nyes,oak", name="tree") == ["Tall(oak)"]
    assert facts("id,name,Tall\n1,oak,yes\n2,oak,no", name="id") == ["Tall(1)", "~Tall(2)"]
