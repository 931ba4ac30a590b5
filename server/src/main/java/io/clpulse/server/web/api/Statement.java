package io.clpulse.server.web.api;

import io.clpulse.server.web.http.Paging;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query whose rows are a route's answer as they are. */
final class Statement {
    private final Database database;
    private final Sql sql;

    Statement(Database database, String resource) {
        this.database = database;
        this.sql = Sql.load(Statement.class, resource);
    }

    List<Map<String, @Nullable Object>> rows(@Nullable Object... parameters) {
        return database.query(sql, parameters).objects();
    }

    /** The page's limit and offset are $1 and $2; the other parameters follow. */
    Paging.Page<Map<String, @Nullable Object>> page(Paging paging, @Nullable Object... parameters) {
        List<@Nullable Object> all = new ArrayList<>(List.of(paging.rowsToRead(), paging.offset()));
        all.addAll(Arrays.asList(parameters));
        return paging.of(rows(all.toArray()));
    }
}
