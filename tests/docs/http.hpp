// needs: http
#pragma once

#include <ballast/http.hpp>

extern ballast::Pipeline pipeline;
extern ballast::http::Request request;

std::string header(std::string_view name);
ballast::http::Reply transmit(const ballast::http::Request& message, const ballast::http::Headers& extra,
                              std::chrono::milliseconds limit);
