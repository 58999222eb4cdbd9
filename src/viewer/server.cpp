#include "viewer/server.h"

#include <fmt/core.h>
#include <httplib.h>

#include <cerrno>
#include <mutex>
#include <system_error>

#include "viewer/answers.h"
#include "viewer/page_files.h"

namespace gouraud::viewer {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr const char* kText = "text/plain; charset=utf-8";
constexpr const char* kJson = "application/json";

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

void add_guards(httplib::Server& server, int port) {
  server.set_pre_routing_handler([port](const httplib::Request& request, auto& response) {
    if (!is_from_own_page(request, port)) {
      response.status = kForbidden;
      response.set_content(fmt::format("open http://{}:{}/ instead\n", kLoopback, port), kText);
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
      {"X-Content-Type-Options", "nosniff"},
      {"Cache-Control", "no-store"},
  });
}

void add_routes(httplib::Server& server, LiveScene& live, std::mutex& one_at_a_time) {
  for (const PageFile& file : page_files()) {
    server.Get(std::string(file.path), [file](const auto&, httplib::Response& response) {
      reply(response, kOk, file.type, std::string(file.bytes));
    });
  }
  server.Get("/status", [&](const auto&, httplib::Response& response) {
    reply(response, kOk, kJson, answer_status(live));
  });

  const auto post = [&](const char* path, const char* type, auto answer) {
    server.Post(path, [&, type, answer](const httplib::Request& request, httplib::Response& out) {
      const std::lock_guard lock(one_at_a_time);  // Each answer uses every core, and much memory.
      try {
        reply(out, kOk, type, answer(live, read_request(request.body)));
      } catch (const std::exception& error) {
        reply(out, kUnprocessable, kText, error.what());
      }
    });
  };
  post("/values", kJson, answer_values);
  post("/frame", "application/octet-stream", answer_frame);
  post("/explain", kJson, answer_explain);
  post("/scene", "application/toml", answer_scene);
}

int bind_port(httplib::Server& server, int wanted) {
  // The library's default, SO_REUSEPORT, would let two viewers share a port without a word.
  server.set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  server.set_tcp_nodelay(true);
  const int port = wanted == 0                              ? server.bind_to_any_port(kLoopback)
                   : server.bind_to_port(kLoopback, wanted) ? wanted
                                                            : -1;
  if (port < 0) {
    throw Error({fmt::format("cannot listen on {}:{}: {}; choose another --port", kLoopback, wanted,
                             std::generic_category().message(errno))});
  }
  return port;
}

}  // namespace

void serve(LiveScene& live, const std::function<void(const std::string&)>& on_listening) {
  std::mutex one_at_a_time;
  httplib::Server server;
  const int port = bind_port(server, live.options().port);
  add_guards(server, port);
  add_routes(server, live, one_at_a_time);
  on_listening(fmt::format("http://{}:{}/", kLoopback, port));
  if (!server.listen_after_bind()) throw Error({"the viewer cannot accept connections"});
}

}  // namespace gouraud::viewer
