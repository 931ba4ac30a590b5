package io.clpulse.iceberg;

import static io.clpulse.iceberg.FollowedLab.OLD;
import static io.clpulse.iceberg.FollowedLab.follow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.storage.Archive;
import io.clpulse.storage.store.FolderStore;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestCatalogTest {
    private static final String TOKEN = "s3cret";

    @TempDir
    Path home;

    private final Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
    private final RESTCatalog client = new RESTCatalog();
    private final AtomicReference<Runnable> beforeNextCommit = new AtomicReference<>();
    private final OutsideReader reader = new OutsideReader(name -> client.loadTable(TableIdentifier.of("lab", name)));
    private FollowedLab lab;

    @BeforeEach
    void start() throws Exception {
        InMemoryCatalog catalog = new InMemoryCatalog();
        catalog.initialize("backend", Map.of());
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(
                new ServletHolder(new RESTCatalogServlet(new RESTCatalogAdapter(catalog)) {
                    @Override
                    protected void service(HttpServletRequest request, HttpServletResponse response)
                            throws ServletException, IOException {
                        if (!("Bearer " + TOKEN).equals(request.getHeader("Authorization"))) {
                            response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
                            return;
                        }
                        if (request.getMethod().equals("POST")
                                && request.getRequestURI().endsWith("/launches")) {
                            Optional.ofNullable(beforeNextCommit.getAndSet(null))
                                    .ifPresent(Runnable::run);
                        }
                        super.service(request, response);
                    }
                }),
                "/*");
        server.setHandler(context);
        server.start();
        client.setConf(new Configuration());
        client.initialize(
                "reader", Map.of("uri", uri(), "token", TOKEN, "io-impl", "org.apache.iceberg.hadoop.HadoopFileIO"));
        lab = new FollowedLab(Archive.open(home.resolve("archive")));
        lab.runs(OLD, "a", "b");
    }

    @AfterEach
    void stop() throws Exception {
        client.close();
        server.stop();
    }

    @Test
    void theCatalogsTablesFollowThroughARaceExpiryAndARestore() throws IOException {
        try (IcebergTables tables = follower(lab.archive, TOKEN);
                IcebergTables rival = follower(lab.archive, TOKEN)) {
            follow(tables);
            reader.assertShows(lab.archive);
            assertThat(home.resolve("archive/_iceberg/clpulse")).doesNotExist();

            lab.runs(OLD, "c");
            beforeNextCommit.set(() -> {
                lab.remove("a");
                follow(rival);
            });
            follow(tables);
            assertThat(beforeNextCommit).hasNullValue();
            reader.assertShows(lab.archive);

            lab.pass(Duration.ofHours(2));
            follow(rival);
            assertThat(reader.table("launches").snapshots()).hasSize(1);
            reader.assertShows(lab.archive);
        }
        FolderStore.delete(home.resolve("archive/_iceberg"));
        try (IcebergTables tables = follower(lab.archive, TOKEN)) {
            follow(tables);
            reader.assertShows(lab.archive);
        }
    }

    @Test
    void aWrongTokenAndAnotherArchivesTablesAreRefusedByName() {
        try (IcebergTables wrong = follower(lab.archive, "guess");
                IcebergTables right = follower(lab.archive, TOKEN);
                IcebergTables stranger = follower(Archive.open(home.resolve("other")), TOKEN)) {
            assertThatThrownBy(() -> follow(wrong))
                    .hasMessageContainingAll("the namespace lab of the catalog " + uri(), "Not authorized")
                    .hasMessageNotContaining("guess");
            follow(right);
            assertThatThrownBy(() -> follow(stranger)).hasMessageContaining("launches that is not this archive's");
            reader.assertShows(lab.archive);
        }
    }

    private IcebergTables follower(Archive archive, String token) {
        IcebergSettings.Rest rest = new IcebergSettings.Rest(List.of("lab"), Map.of("uri", uri(), "token", token));
        return lab.follower(archive, new IcebergSettings(false, Optional.of(rest)));
    }

    private String uri() {
        return "http://127.0.0.1:" + server.getURI().getPort();
    }
}
