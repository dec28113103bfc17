// needs: sqlite postgres
#pragma once

#include <ballast/sqlite.hpp>
#include <string>

extern std::string account, key, digest;
extern ballast::http::Request request;
extern ballast::PipelineOptions client_options;

std::string insert_charge(sqlite3* database);
std::string send_email(ballast::idempotency::Fence fence);
bool was_email_sent();
void send(const std::string& text);
