// The encoder's steps that are no matrix product. The program reads this file and compiles it with cuload::Kernel.
//
// A negative token is padding. A sentence's length, with its padding, is a multiple of 8, and each grid fits its
// data exactly.
using cuload::half;

/// Neighbours that are loaded or stored with one instruction.
template <class T, int Count>
struct alignas(sizeof(T) * Count) Vector {
  T at[Count];
};

/// Every kernel here is compiled with `starts_early`, and calls this before it touches memory.
__device__ void begin() {
  cuload::let_next_kernel_start();
  cuload::wait_for_previous_kernel();
}

template <int Lanes>
__device__ float sum_over(float value) {
  for (int step = Lanes / 2; step > 0; step /= 2) value += __shfl_xor_sync(~0U, value, step);
  return value;
}

template <int Lanes>
__device__ float max_over(float value) {
  for (int step = Lanes / 2; step > 0; step /= 2) value = fmaxf(value, __shfl_xor_sync(~0U, value, step));
  return value;
}

/// One token's state, spread over the registers of a warp. `threadIdx.x` is the lane.
template <int Width>
struct Row {
  static_assert(Width % 128 == 0, "each of 32 lanes takes 4 elements at a time");
  static constexpr int count = Width / 32;
  float at[count] = {};

  Row() = default;
  template <class T>
  __device__ explicit Row(const T* from) {
    for (int i = 0; i < count; i += 4) {
      const Vector<T, 4> four = reinterpret_cast<const Vector<T, 4>*>(from)[8 * i + threadIdx.x];
      for (int j = 0; j < 4; ++j) at[i + j] = four.at[j];
    }
  }

  template <class T>
  __device__ void store(T* to) const {
    for (int i = 0; i < count; i += 4)
      reinterpret_cast<Vector<T, 4>*>(to)[8 * i + threadIdx.x] = {{at[i], at[i + 1], at[i + 2], at[i + 3]}};
  }

  __device__ void add(const Row& other) {
    for (int i = 0; i < count; ++i) at[i] += other.at[i];
  }

  [[nodiscard]] __device__ float sum_of_squares() const {
    float sum = 0;
    for (const float value : at) sum += value * value;
    return sum_over<32>(sum);
  }

  __device__ void layer_norm(const Row& weight, const Row& bias) {
    float sum = 0;
    for (const float value : at) sum += value;
    const float mean = sum_over<32>(sum) / Width;
    for (float& value : at) value -= mean;
    const float scale = rsqrtf(sum_of_squares() / Width + 1e-12F);
    for (int i = 0; i < count; ++i) at[i] = at[i] * scale * weight.at[i] + bias.at[i];
  }
};

__device__ long long row_of_warp() { return 1LL * blockIdx.x * blockDim.y + threadIdx.y; }

/// The normalised sum of each token's three embeddings. A warp takes a token.
template <int Width>
__global__ void embed_tokens(half* states, const int* tokens, int length, const half* words, const half* positions,
                             const half* segment, const half* weight, const half* bias) {
  begin();
  const long long row = row_of_warp();
  Row<Width> state(words + max(tokens[row], 0) * Width);
  state.add(Row<Width>(positions + row % length * Width));
  state.add(Row<Width>(segment));
  state.layer_norm(Row<Width>(weight), Row<Width>(bias));
  state.store(states + row * Width);
}

/// In place. A warp takes a token.
template <int Width>
__global__ void layer_norm(half* states, const half* weight, const half* bias) {
  begin();
  half* const row = states + row_of_warp() * Width;
  Row<Width> state(row);
  state.layer_norm(Row<Width>(weight), Row<Width>(bias));
  state.store(row);
}

/// Turns scores into probabilities in place, with none for padding. Eight lanes take a row of up to 64 `Steps`
/// scores. The grid is the sentences by the blocks of each.
template <int Steps>
__global__ void masked_softmax(half* scores, const int* tokens, int length) {
  begin();
  const long long sentence = blockIdx.x, row = (sentence * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  auto* const own_scores = reinterpret_cast<Vector<half, 8>*>(scores + row * length);
  const auto* const keys = reinterpret_cast<const Vector<int, 8>*>(tokens + sentence * length);

  constexpr float masked = -1e30F;
  float values[Steps][8], largest = masked, sum = 0;
  for (int step = 0; step < Steps; ++step) {
    const int at = 8 * step + threadIdx.x;
    const bool exists = 8 * at < length;
    const Vector<half, 8> score = own_scores[exists ? at : 0];
    const Vector<int, 8> key = keys[exists ? at : 0];
    for (int i = 0; i < 8; ++i) {
      values[step][i] = exists && key.at[i] >= 0 ? static_cast<float>(score.at[i]) : masked;
      largest = fmaxf(largest, values[step][i]);
    }
  }
  largest = max_over<8>(largest);
  for (auto& eight : values)
    for (float& value : eight) sum += value = __expf(value - largest);
  const float scale = 1 / sum_over<8>(sum);
  for (int step = 0; step < Steps; ++step) {
    const int at = 8 * step + threadIdx.x;
    Vector<half, 8> probabilities;
    for (int i = 0; i < 8; ++i) probabilities.at[i] = values[step][i] * scale;
    if (8 * at < length) own_scores[at] = probabilities;
  }
}

/// The mean of a sentence's states, scaled to length 1. A block of `Warps` warps takes a sentence.
template <int Width, int Warps>
__global__ void mean_pool(float* embeddings, const half* states, const int* tokens, int length) {
  __shared__ Vector<float, 4> sums[Warps][Width / 4];
  begin();
  const long long sentence = blockIdx.x;
  Row<Width> sum;
  for (long long row = sentence * length + threadIdx.y; row < (sentence + 1) * length; row += Warps)
    if (tokens[row] >= 0) sum.add(Row<Width>(states + row * Width));
  sum.store(sums[threadIdx.y]->at);
  __syncthreads();
  if (threadIdx.y > 0) return;

  for (int warp = 1; warp < Warps; ++warp) sum.add(Row<Width>(sums[warp]->at));
  const float scale = rsqrtf(fmaxf(sum.sum_of_squares(), 1e-24F));
  for (float& value : sum.at) value *= scale;
  sum.store(embeddings + sentence * Width);
}
