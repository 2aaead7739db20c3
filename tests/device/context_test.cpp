// Context and Buffer on a GPU.
#include <thread>

#include "support/gpu.hpp"

using namespace cuload;

TEST_CASE("gpu: a buffer copies within its bounds, and outlives its Context") {
  NEEDS_GPU();
  Buffer buffer = test::make_context().allocate(8).value();
  char text[4] = {};
  CHECK(buffer.upload("abc", 4, 4));
  CHECK(buffer.download(text, 4, 4));
  CHECK(std::string(text) == "abc");
  CHECK(buffer.upload("abc", 4, 5).error().code() == ErrorCode::invalid_argument);
  CHECK(buffer.download(nullptr, 4).error().code() == ErrorCode::invalid_argument);
  CHECK(test::make_context().allocate(std::size_t{1} << 50).error().code() == ErrorCode::out_of_memory);
}

TEST_CASE("gpu: a Context names a device that does not exist") {
  NEEDS_GPU();
  const auto context = Context::create(*test::gpu_libraries(), {1000});
  CHECK(detail::contains(context.error().what(), "device is 1000"));
}

TEST_CASE("gpu: a Context works from a new thread, and leaves no device current there") {
  NEEDS_GPU();
  const detail::driver::Table& api = detail::Access::set(*test::gpu_libraries()).driver().value();
  detail::driver::ContextHandle after = nullptr;
  bool worked = false;
  std::thread([&] {
    {
      Context context = test::make_context();
      Buffer a = context.allocate(256).value(), c = context.allocate(256).value();
      const Layout layout = Layout::packed(Type::f32, {8, 8});
      worked = gemm(context, {a.data(), layout}, {a.data(), layout}, {c.data(), layout}) && context.synchronize();
    }
    api.cuCtxGetCurrent(&after);
  }).join();
  CHECK(worked);
  CHECK(after == nullptr);
}
