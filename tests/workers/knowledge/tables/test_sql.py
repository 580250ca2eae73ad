from decimal import Decimal

import duckdb
import pytest

from transom.errors import Refused
from transom_workers.knowledge.tables import sql

TABLE = b"price,count\n" + b"1000000.10,3\n0.07,2\n" * 500


def query(text):
    return sql.query("a.csv", TABLE, text)


def test_money_is_added_and_multiplied_exactly():
    result = sql.run("a.csv", TABLE, "SELECT sum(price * count - 1500000), max(count) / 2 FROM data;", "UTC", 1)
    assert result.rows == [(Decimal("220.00"), 1.5)]


@pytest.mark.parametrize(
    "text",
    [
        "FROM read_text('{folder}/other.csv')",
        "FROM '{folder}/other.csv'",
        "SELECT (SELECT count(*) FROM glob('{folder}/*'))",
        "FROM query('FROM duckdb_settings()')",
        "COPY data TO '{folder}/copy.csv'",
        "ATTACH '{folder}/new.db'",
        "LOAD '{folder}/other.csv'",
        "SET enable_external_access = true",
        "SELECT 1; DELETE FROM data",
        "",
    ],
)
def test_sql_reaches_nothing_but_the_file(text, tmp_path):
    (tmp_path / "other.csv").write_text("a\nSECRET\n")
    with pytest.raises(Refused) as refusal:
        query(text.format(folder=tmp_path))
    assert "SECRET" not in str(refusal.value) and [each.name for each in tmp_path.iterdir()] == ["other.csv"]


def test_the_database_itself_refuses_other_files(tmp_path):
    (tmp_path / "other.csv").write_text("a\n1\n")
    with duckdb.connect(config=sql._SETTINGS) as database, pytest.raises(duckdb.PermissionException):
        database.sql(f"FROM read_csv('{tmp_path}/other.csv')")


def test_a_query_is_bounded_in_time_and_memory(monkeypatch):
    monkeypatch.setattr(sql, "MEMORY_MB", 20)
    with pytest.raises(Refused, match="over 20 MB"):
        query("SELECT list(a.price) FROM data a, data b, data c")
    monkeypatch.setattr(sql, "SECONDS", 0.1)
    with pytest.raises(Refused, match=r"stopped after 0\.1 s"):
        query("SELECT sum(a.count * b.count * c.count * d.count) FROM data a, data b, data c, data d")


def test_a_mistake_is_answered_with_the_columns():
    with pytest.raises(Refused, match=r'(?s)"prize" not found.*"price" DECIMAL'):
        query('SELECT sum("prize") FROM data')
    with pytest.raises(Refused, match="syntax error"):
        query("SELEKT 1 FROM")
    assert "price | DECIMAL" in query("DESCRIBE data").text


def test_a_result_says_what_it_lacks():
    assert query("FROM data").cut == "Only the first 200 of the result's 1,000 rows are shown."
    assert query("SELECT repeat('x', 9000)").cut.startswith("Long values are cut")
    assert not query("FROM data LIMIT 200").cut
