package org.cep.authority.store;

/** For each bus, what its imported SCL files declare. It is no part of the directory: no CEP needs it. */
public final class DeclarationsTable {
    private final Sql sql;

    public DeclarationsTable(Database database) {
        sql = database.sql();
    }

    /** Empty if no file has been imported. */
    public String json(String bus) {
        return sql.query("SELECT json FROM scl_declarations WHERE bus = ?", row -> row.getString(1), bus).stream()
                .findFirst()
                .orElse("");
    }

    public void put(String bus, String json) {
        sql.execute("REPLACE INTO scl_declarations VALUES (?, ?)", bus, json);
    }
}
