// needs: curl
#pragma once

#include <ballast/curl.hpp>
#include <fstream>
#include <string>

extern const std::string url;
extern const std::string json;
extern const ballast::http::Headers incoming_headers;
extern CURL* easy;
extern std::ifstream input;
extern std::ofstream output;

void use(int status, const std::string& body);
void log(const std::string& line);
void reconcile();
