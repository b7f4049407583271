package org.blocktune.worker.machine;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.blocktune.model.host.ThisHost;

/** Chooses the address by which other hosts reach this one. */
public final class NetworkAddresses {
    public static final String LOOPBACK = "127.0.0.1";

    /** Bridges for containers and virtual machines, which have the same address on every host. */
    private static final Pattern HOST_ONLY = Pattern.compile("(docker|br-|virbr|veth|cni|flannel|podman|lxc|lxd).*");

    private NetworkAddresses() {}

    record Endpoint(String device, InetAddress address) {}

    static String address(Map<String, String> env) {
        List<String> routed = Machines.read("/proc/net/route")
                .lines()
                .map(line -> line.split("\\s+"))
                .filter(fields -> fields.length > 1 && fields[1].equals("00000000"))
                .map(fields -> fields[0])
                .toList();
        return choose(endpoints(), routed, env);
    }

    /** Prefers a device that the user named for PyTorch, then IPv4, then the default route, then a real device. */
    static String choose(List<Endpoint> endpoints, List<String> routed, Map<String, String> env) {
        // NCCL's list holds prefixes; a leading = makes them whole names, and a leading ^ excludes them.
        List<String> named = Stream.of("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME")
                .map(variable -> env.getOrDefault(variable, ""))
                .filter(list -> !list.isEmpty() && !list.startsWith("^"))
                .flatMap(list -> Arrays.stream(list.replace("=", "").split(",")))
                .toList();
        return endpoints.stream()
                .min(Comparator.comparing((Endpoint e) -> named.stream().noneMatch(e.device()::startsWith))
                        .thenComparing(e -> !(e.address() instanceof Inet4Address))
                        .thenComparing(e -> !routed.contains(e.device()))
                        .thenComparing(e -> HOST_ONLY.matcher(e.device()).matches())
                        .thenComparing(Endpoint::device))
                .map(NetworkAddresses::text)
                .orElse(LOOPBACK);
    }

    /**
     * The device that has {@code address}, if this host's own name does not lead to the network. Gloo listens where
     * that name resolves to, and Debian and Ubuntu resolve it to loopback. This may ask a name server.
     */
    public static Optional<String> deviceIfNameIsLocal(String address) {
        return hostNameIsRoutable()
                ? Optional.empty()
                : endpoints().stream()
                        .filter(e -> text(e).equals(address))
                        .map(Endpoint::device)
                        .findFirst();
    }

    private static boolean hostNameIsRoutable() {
        try {
            return !InetAddress.getByName(ThisHost.name()).isLoopbackAddress();
        } catch (UnknownHostException e) {
            return false;
        }
    }

    private static String text(Endpoint endpoint) {
        return endpoint.address().getHostAddress().replaceFirst("%.*", "");
    }

    private static List<Endpoint> endpoints() {
        try {
            List<Endpoint> endpoints = new ArrayList<>();
            for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                if (isUp(device)) {
                    device.inetAddresses()
                            .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
                            .forEach(address -> endpoints.add(new Endpoint(device.getName(), address)));
                }
            }
            return endpoints;
        } catch (IOException noNetwork) {
            return List.of();
        }
    }

    private static boolean isUp(NetworkInterface device) {
        try {
            return device.isUp();
        } catch (SocketException removed) {
            return false;
        }
    }
}
