package io.clpulse.schemas.http;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The list in NO_PROXY: domains, addresses and networks. No name is looked up. */
final class HostPatterns {
    private static final Pattern SEPARATOR = Pattern.compile("[,\\s]+");
    private static final Pattern WITH_PORT = Pattern.compile("([^:]+|\\[.+]):(\\d{1,5})");
    private static final Pattern NETWORK = Pattern.compile("(.+)/(\\d{1,3})");
    private static final String OCTET = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
    private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");
    private static final Pattern IPV6 = Pattern.compile("\\[?([0-9a-f]*:[0-9a-f:.]+)]?");

    private HostPatterns() {}

    static boolean match(String list, URI target) {
        int usualPort = target.getScheme().equalsIgnoreCase("https") ? 443 : 80;
        int port = target.getPort() < 0 ? usualPort : target.getPort();
        String host = normal(target.getHost());
        return SEPARATOR.splitAsStream(list).map(HostPatterns::normal).anyMatch(entry -> {
            Matcher withPort = WITH_PORT.matcher(entry);
            return withPort.matches()
                    ? Integer.parseInt(withPort.group(2)) == port && covers(withPort.group(1), host)
                    : covers(entry, host);
        });
    }

    static boolean isLoopback(String host) {
        return normal(host).equals("localhost")
                || literal(normal(host)).filter(InetAddress::isLoopbackAddress).isPresent();
    }

    private static boolean covers(String entry, String host) {
        if (entry.equals("*")) {
            return true;
        }
        Optional<InetAddress> address = literal(host);
        if (address.isEmpty()) {
            String domain = entry.replaceFirst("^\\*?\\.", "");
            return host.equals(domain) || host.endsWith("." + domain);
        }
        Matcher network = NETWORK.matcher(entry);
        return network.matches()
                ? literal(network.group(1))
                        .filter(base -> sharePrefix(base, address.get(), Integer.parseInt(network.group(2))))
                        .isPresent()
                : literal(entry).equals(address);
    }

    private static boolean sharePrefix(InetAddress first, InetAddress second, int bits) {
        int allBits = first.getAddress().length * Byte.SIZE;
        BigInteger differences = new BigInteger(1, first.getAddress()).xor(new BigInteger(1, second.getAddress()));
        return first.getClass() == second.getClass() && differences.bitLength() <= allBits - bits;
    }

    @SuppressWarnings("AddressSelection") // A literal has one address.
    private static Optional<InetAddress> literal(String text) {
        Matcher six = IPV6.matcher(text);
        try {
            if (six.matches()) {
                return Optional.of(InetAddress.getByName("[" + six.group(1) + "]"));
            }
            return IPV4.matcher(text).matches() ? Optional.of(InetAddress.getByName(text)) : Optional.empty();
        } catch (UnknownHostException malformed) {
            return Optional.empty();
        }
    }

    private static String normal(String name) {
        return name.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
    }
}
