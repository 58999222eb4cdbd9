#include "apps/viewer/server/server.h"

#include <fmt/core.h>
#include <httplib.h>

#include <atomic>
#include <cerrno>
#include <mutex>
#include <random>
#include <system_error>

#include "apps/viewer/answers.h"
#include "apps/viewer/request.h"

namespace gouraud::viewer {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr const char* kText = "text/plain; charset=utf-8";

enum Status { kOk = 200, kBadRequest = 400, kForbidden = 403, kUnprocessable = 422 };

// A body handed over whole would be compressed with Brotli, which takes longer than a frame.
void reply(httplib::Response& response, Status status, std::string_view type, std::string body) {
  response.status = status;
  const std::size_t size = body.size();
  response.set_content_provider(
      size, std::string(type),
      [body = std::move(body)](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        const std::string_view piece = std::string_view(body).substr(offset, length);
        return sink.write(piece.data(), piece.size());
      });
}

bool is_own(const std::string& address, const std::string& scheme, int port) {
  const std::string suffix = port == 80 ? "" : fmt::format(":{}", port);
  return address == scheme + kLoopback + suffix || address == scheme + "localhost" + suffix;
}

// Another site's page gives itself away by its Origin or, if it has pointed its own name at this
// machine, by its Host.
bool is_from_own_page(const httplib::Request& request, int port) {
  return is_own(request.get_header_value("Host"), "", port) &&
         (!request.has_header("Origin") ||
          is_own(request.get_header_value("Origin"), "http://", port));
}

// The limit on a body's size covers only one that is plain and states its length.
bool is_plain(const httplib::Request& request) {
  return !request.has_header("Transfer-Encoding") && !request.has_header("Content-Encoding") &&
         !request.has_header("Range") &&
         (request.method == "GET" || request.method == "HEAD" ||
          request.has_header("Content-Length"));
}

// 128 bits from the system's source of randomness.
std::string random_token() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

// Takes as long wherever the first difference is, so that no token can be found a digit at a time.
bool starts_with_secret(std::string_view path, std::string_view secret) {
  if (path.size() < secret.size()) return false;
  int differences = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) differences |= path[i] ^ secret[i];
  return differences == 0;
}

struct Secrets {
  std::string home = "/" + random_token() + "/";  ///< Every path that is served starts with it.
  std::string ticket = "/" + random_token();      ///< Leads to `home`, once.
  std::atomic<bool> is_ticket_used = false;
};

void add_guards(httplib::Server& server, int port, Secrets& secrets) {
  server.set_pre_routing_handler([port, &secrets](const httplib::Request& request, auto& response) {
    const bool is_own_page = is_from_own_page(request, port);
    if (is_own_page && starts_with_secret(request.path, secrets.ticket) &&
        !secrets.is_ticket_used.exchange(true)) {
      response.set_redirect(secrets.home);
    } else if (!is_own_page || !starts_with_secret(request.path, secrets.home)) {
      response.status = kForbidden;
      response.set_content(
          "Open the whole address that gouraud view printed. It is a new one each time.\n"
          "Your changes are kept, and appear there.\n"
          "For those of a bookmark, add the part of this address from its # on.\n",
          kText);
    } else if (!is_plain(request)) {
      response.status = kBadRequest;
    } else {
      return httplib::Server::HandlerResponse::Unhandled;
    }
    return httplib::Server::HandlerResponse::Handled;
  });
  server.set_payload_max_length(kMaxRequestBytes);
  // On a connection left open, the unread body of a refused request would pass for a new request.
  server.set_keep_alive_max_count(1);
  server.set_default_headers({
      {"Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
      {"Referrer-Policy", "same-origin"},
      {"X-Content-Type-Options", "nosniff"},
      {"Cache-Control", "no-store"},
  });
}

void add_routes(httplib::Server& server, const std::string& home, LiveScene& live,
                std::mutex& one_at_a_time) {
  for (const PageFile& file : page_files()) {
    server.Get(home + std::string(file.path), [file](const auto&, httplib::Response& response) {
      reply(response, kOk, file.type, std::string(file.bytes));
    });
  }
  server.Post(home + "([a-z]+)", [&](const httplib::Request& request, httplib::Response& response) {
    // Every answer but the status uses all the cores, and much memory.
    const std::string question = request.matches[1];
    std::unique_lock lock(one_at_a_time, std::defer_lock);
    if (question != "status") lock.lock();
    Answer given = answer(live, question, request.body);
    reply(response, given.is_refusal ? kUnprocessable : kOk, "application/octet-stream",
          std::move(given.body));
  });
}

// An input gets the same port each time, if that is free. The new page then shares its origin with
// the old one, and so finds the changes that the browser has stored.
int usual_port(const LiveScene& live) {
  constexpr int kFirst = 20000, kCount = 10000;  // Below those that systems hand out themselves.
  return kFirst + static_cast<int>(std::hash<std::string>()(live.identity()) % kCount);
}

int bind_port(httplib::Server& server, const LiveScene& live) {
  // The library's default, SO_REUSEPORT, would let two viewers share a port without a word.
  server.set_socket_options([](auto socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, GOURAUD_PORT_OPTION, reinterpret_cast<const char*>(&on),
               sizeof on);
  });
  server.set_tcp_nodelay(true);
  const int wanted = live.options().port;
  const int first_choice = wanted != 0 ? wanted : usual_port(live);
  if (server.bind_to_port(kLoopback, first_choice)) return first_choice;
  server.stop();  // Newer versions refuse to bind after a failure until they are stopped.
  const int port = wanted == 0 ? server.bind_to_any_port(kLoopback) : -1;
  if (port < 0) {
    throw Error({fmt::format("cannot listen on {}:{}: {}; choose another --port", kLoopback, wanted,
                             std::generic_category().message(errno))});
  }
  return port;
}

}  // namespace

void serve(LiveScene& live, const std::function<void(const Addresses&)>& on_listening) {
  std::mutex one_at_a_time;
  Secrets secrets;
  httplib::Server server;
  const int port = bind_port(server, live);
  add_guards(server, port, secrets);
  add_routes(server, secrets.home, live, one_at_a_time);
  const std::string origin = fmt::format("http://{}:{}", kLoopback, port);
  on_listening({.page = origin + secrets.home, .one_use = origin + secrets.ticket});
  if (!server.listen_after_bind()) throw Error({"the viewer cannot accept connections"});
}

}  // namespace gouraud::viewer
