#include "curl/failure.hpp"

namespace ballast::curl {

http::Fault fault_of(CURLcode code, http::Sent sent) noexcept {
  using http::Fault;
  const bool before_sending = sent == http::Sent::never;
  switch (code) {
    case CURLE_ABORTED_BY_CALLBACK:  // the user's progress function
    case CURLE_BAD_FUNCTION_ARGUMENT:
    case CURLE_FAILED_INIT:
    case CURLE_INTERFACE_FAILED:
    case CURLE_NOT_BUILT_IN:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_SSL_CERTPROBLEM:
    case CURLE_SSL_CIPHER:
    case CURLE_SSL_CRL_BADFILE:
    case CURLE_SSL_ENGINE_INITFAILED:
    case CURLE_SSL_ENGINE_NOTFOUND:
    case CURLE_SSL_ENGINE_SETFAILED:
    case CURLE_UPLOAD_FAILED: return Fault::mistake;

    case CURLE_AUTH_ERROR:
    case CURLE_BAD_CONTENT_ENCODING:
    case CURLE_FILESIZE_EXCEEDED:
    case CURLE_LOGIN_DENIED:
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_RANGE_ERROR:
    case CURLE_SSL_CLIENTCERT:
    case CURLE_SSL_INVALIDCERTSTATUS:
    case CURLE_SSL_ISSUER_ERROR:
    case CURLE_SSL_PINNEDPUBKEYNOTMATCH:
    case CURLE_TOO_MANY_REDIRECTS: return Fault::permanent;

    // Afterwards: an enormous header line, and a redirect to nowhere.
    case CURLE_OUT_OF_MEMORY:
    case CURLE_URL_MALFORMAT: return before_sending ? Fault::mistake : Fault::permanent;
    // Afterwards: a reply that is not HTTP.
    case CURLE_UNSUPPORTED_PROTOCOL: return before_sending ? Fault::mistake : Fault::network;

    default: return Fault::network;
  }
}

}  // namespace ballast::curl
