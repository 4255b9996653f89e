package io.blindsum.proxy.internal.server;

import io.netty.handler.ssl.SslContext;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How the proxy meets its clients.
 *
 * @param advertised the address that clients are told, or null for the one that each has reached
 * @param tls null for none
 */
public record ServerSettings(
    InetSocketAddress address,
    @Nullable InetSocketAddress advertised,
    @Nullable SslContext tls,
    int connections,
    Duration loginTime) {}
