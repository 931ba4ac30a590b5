package io.clpulse.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.cli.ChildJvm;
import io.clpulse.cli.Launcher;
import io.clpulse.cli.Main;
import io.clpulse.executor.host.ShellWords;
import io.clpulse.server.web.Samples;
import io.clpulse.server.web.WebRole;
import io.clpulse.server.web.WebSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;

/** The ways in which other machines reach a server. Nothing listens where one could. */
@Tag("long")
class ExposureIT {
    @RegisterExtension
    static final Site SITE = new Site();

    @TempDir
    static Path folder;

    @BeforeAll
    static void makeACertificate() throws IOException {
        shell(
                "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1,IP:192.0.2.1 -keyout key.pem -out cert.pem");
        Files.writeString(folder.resolve("test.log"), Site.LOG);
    }

    @Test
    void thePageWorksOverTheServersOwnTls() {
        WebSettings.Tls tls = new WebSettings.Tls(folder.resolve("cert.pem"), folder.resolve("key.pem"));
        try (WebRole web = SITE.guarded(Set.of(), Optional.of(tls))) {
            assertThat(web.url()).hasScheme("https");
            signInWatchAndUpload(web.url().toString(), "direct");
        }
    }

    @Test
    void thePageWorksBehindTheShippedProxyConfiguration() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        try (WebRole web = SITE.guarded(Set.of("lab.localhost"), Optional.empty())) {
            String site = Files.readString(Path.of("../packaging/examples/nginx.conf"))
                    .replace("listen 443", "listen 127.0.0.1:" + port)
                    .replace("/etc/ssl/clpulse", folder.toString())
                    .replace("http://127.0.0.1:8470", web.url().toString());
            Files.writeString(folder.resolve("nginx.conf"), """
                    daemon off; master_process off; pid nginx.pid; events {}
                    http {
                        access_log off; client_body_temp_path body; proxy_temp_path proxy;
                        fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
                        %s
                    }
                    """.formatted(site));
            try (Launcher.Running nginx = start("exec nginx -e stderr -p \"$PWD\" -c nginx.conf")) {
                Browser.patiently()
                        .until(() -> Files.exists(folder.resolve("nginx.pid"))
                                || !nginx.process().isAlive());
                assertThat(nginx.process().isAlive()).as(nginx.err()).isTrue();

                signInWatchAndUpload("https://lab.localhost:" + port, "proxied");
                assertThat(shell(
                                "curl -sS --noproxy '*' --cacert cert.pem -H 'Host: other.localhost' https://127.0.0.1:%d/api/v1/session"
                                        .formatted(port)))
                        .contains("--allow-host");
            }
        }
    }

    @Test
    void anAddressOtherThanLoopbackNeedsATokenToServeAndToAsk() throws IOException {
        Files.writeString(folder.resolve("inside"), """
                ip link set lo up
                ip address add 192.0.2.1/32 dev lo
                serve=(timeout 170 %s serve --data data --bind 192.0.2.1 --tls-cert cert.pem --tls-key key.pem)
                "${serve[@]}" 2>&1 || echo "exit $?"
                CLPULSE_READ_TOKEN=%s CLPULSE_WRITE_TOKEN=%s "${serve[@]}" 2>served &
                trap 'kill $!; wait' EXIT
                until grep -q Ready served; do kill -0 $!; sleep 0.1; done
                ask() { curl -s --noproxy '*' --cacert cert.pem -o /dev/null -w '%%{http_code} ' "$@" || true; }
                ask https://127.0.0.1:8470/api/v1/runs
                ask https://192.0.2.1:8470/api/v1/runs
                ask https://192.0.2.1:8470/api/v1/runs --oauth2-bearer %2$s
                ask https://192.0.2.1:8470/api/v1/ingest --oauth2-bearer %2$s -X POST -T test.log
                ask 'https://192.0.2.1:8470/api/v1/ingest?wait=true' --oauth2-bearer %3$s -X POST -T test.log
                """.formatted(
                        ShellWords.join(ChildJvm.command(Main.class)), Site.READ_TOKEN, Site.WRITE_TOKEN));

        assertThat(shell("unshare --map-root-user --net bash -e inside"))
                .containsSubsequence("can be reached from other machines", "exit 2", "000 401 200 403 200");
    }

    private static void signInWatchAndUpload(String url, String suite) {
        Browser browser = SITE.browser;
        browser.open(url + "/runs");
        browser.type(By.cssSelector("input[type=password]"), Site.WRITE_TOKEN + "\n");
        browser.awaitText("#connection", "Live");

        SITE.publish(Samples.labels(suite, 1), run -> run.emit(Samples.pass("t", 1)));
        browser.awaitText("select[name=suite] option", suite);
        browser.drop(Map.of(suite + ".log", Site.LOG));
        browser.awaitText("tbody tr", "stored");
    }

    private static String shell(String script) {
        try (Launcher.Running running = start(script)) {
            Launcher.Result result = running.finish();
            assertThat(result.status()).as(result.out() + result.err()).isZero();
            return result.out();
        }
    }

    private static Launcher.Running start(String script) {
        return Launcher.in(folder)
                .with("PATH", System.getenv("PATH") + ":/usr/sbin")
                .startShell(script);
    }
}
