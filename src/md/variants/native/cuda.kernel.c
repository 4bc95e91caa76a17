/* The native engine on a GPU: CUDA kernels with a thread for each atom, over arrays of columns.
 * hipcc takes the same text. */
#include "md/variants/native/native.h"

#if PORT_SPEAKS_CUDA

enum { BLOCK = 256 };

/* This uses the layer's launch and not <<<...>>>, because the layer overlaps each launch with the
 * kernel before it. A baseline without that advantage would flatter the portable kernels. */
template <typename Args>
static void start(void (*kernel)(Args, int), PortExec *exec, const PortLaunch *launch) {
    const int atoms = (int)launch->count;
    const void *const parameters[] = {launch->args, &atoms};
    const PortGrid grid = {(atoms + BLOCK - 1) / BLOCK, BLOCK, 0};
    if (atoms > 0) port_gpu_launch(exec, launch->label, (const void *)kernel, grid, parameters);
}

/* Returns this thread's atom. Every kernel calls it first. */
static __device__ int own_atom() {
    port_gpu_begin();
    return (int)(blockIdx.x * BLOCK + threadIdx.x);
}

/* Loads a position through the read-only cache. */
static __device__ double3 position(const MdPosition *x, int atom) {
    const MdPosition *row = x + 4L * atom;
    return make_double3(__ldg(row), __ldg(row + 1), __ldg(row + 2));
}

static __device__ double3 separation(double3 own, const MdPosition *x, int other) {
    const double3 at = position(x, other);
    return make_double3(own.x - at.x, own.y - at.y, own.z - at.z);
}

static __device__ double square(double3 d) {
    return d.x * d.x + d.y * d.y + d.z * d.z;
}

static __global__ void __launch_bounds__(BLOCK) build(const MdVerletBuild a, int atoms) {
    const int i = own_atom();
    if (i >= atoms) return;
    const double3 own = position(a.x.data, i);
    const MdPosition at[3] = {(MdPosition)own.x, (MdPosition)own.y, (MdPosition)own.z};
    const MdSearch search = md_search_around(&a.cells, at, a.reach);
    int count = 0;
    const auto append_if = [&](bool is_neighbor, int j) {
        if (count < a.list.capacity && is_neighbor)
            a.list.neighbors.data[i + count * a.list.neighbors.any.stride[1]] = j;
        count += is_neighbor;
    };

    const int first = a.list.reacting ? i + 1 : 0;
    for (int y = search.owned.lo[1]; y <= search.owned.hi[1]; y++)
        for (int x = search.owned.lo[0]; x <= search.owned.hi[0]; x++) {
            const int32_t *cell = a.cells.start.data + md_search_column(&a.cells, x, y);
            const int end = cell[search.owned.hi[2] + 1];
            for (int j = max(cell[search.owned.lo[2]], first); j < end; j++)
                append_if((square(separation(own, a.x.data, j)) <= a.reach_squared) & (j != i), j);
        }
    for (int z = search.ghosts.lo[2]; z <= search.ghosts.hi[2]; z++)
        for (int y = search.ghosts.lo[1]; y <= search.ghosts.hi[1]; y++) {
            const int32_t *cell = a.cells.bin_start.data + md_bin_index(&a.cells, 0, y, z);
            const int end = cell[search.ghosts.hi[0] + 1];
#pragma unroll 1
            for (int k = cell[search.ghosts.lo[0]]; k < end; k++) {
                const int j = a.cells.binned.data[k];
                const double3 d = separation(own, a.x.data, j);
                const bool is_ours = j >= a.list.reacting || md_search_takes_ghost(d.x, d.y, d.z);
                append_if((square(d) <= a.reach_squared) & is_ours, j);
            }
        }
    a.list.count.data[i] = count;
    if (count > a.list.capacity) atomicMax(a.needed.data, count);
}

static __device__ void add_force(MdForce *f, int64_t stride, double x, double y, double z) {
    atomicAdd(f, (MdForce)x);
    atomicAdd(f + stride, (MdForce)y);
    atomicAdd(f + 2 * stride, (MdForce)z);
}

template <bool HALF>
static __global__ void __launch_bounds__(BLOCK) force(const MdVerletForce a, int atoms) {
    const int i = own_atom();
    if (i >= atoms) return;
    const double3 own = position(a.x.data, i);
    const int64_t stride = a.f.any.stride[1];
    double3 sum = make_double3(0, 0, 0);
#pragma unroll 1
    for (int k = 0, count = a.list.count.data[i]; k < count; k++) {
        const int j = a.list.neighbors.data[i + k * a.list.neighbors.any.stride[1]];
        const double3 d = separation(own, a.x.data, j);
        const double scale = md_native_term(&a, square(d)).force_over_r;
        if (HALF && scale == 0) continue;
        sum = make_double3(sum.x + scale * d.x, sum.y + scale * d.y, sum.z + scale * d.z);
        if (HALF && j < a.list.reacting)
            add_force(a.f.data + j, stride, -(scale * d.x), -(scale * d.y), -(scale * d.z));
    }
    if (HALF) {
        add_force(a.f.data + i, stride, sum.x, sum.y, sum.z);
    } else {
        a.f.data[i] = sum.x;
        a.f.data[i + stride] = sum.y;
        a.f.data[i + 2 * stride] = sum.z;
    }
}

static __global__ void __launch_bounds__(BLOCK) tally(const MdVerletForce a, int atoms) {
    const int i = own_atom();
    if (i >= atoms) return;
    const double3 own = position(a.x.data, i);
    double sums[MD_TALLY_COLUMNS] = {0};
#pragma unroll 1
    for (int k = 0, count = a.list.count.data[i]; k < count; k++) {
        const int j = a.list.neighbors.data[i + k * a.list.neighbors.any.stride[1]];
        const double3 d = separation(own, a.x.data, j);
        const MdNativeTerm term = md_native_term(&a, square(d));
        const double share = j < a.list.reacting ? 1 : 0.5, scale = share * term.force_over_r;
        sums[MD_TALLY_ENERGY] += share * term.energy;
        sums[MD_TALLY_XX] += scale * (d.x * d.x);
        sums[MD_TALLY_YY] += scale * (d.y * d.y);
        sums[MD_TALLY_ZZ] += scale * (d.z * d.z);
        sums[MD_TALLY_XY] += scale * (d.x * d.y);
        sums[MD_TALLY_XZ] += scale * (d.x * d.z);
        sums[MD_TALLY_YZ] += scale * (d.y * d.z);
    }
    sums[MD_TALLY_ENERGY] *= a.energy_factor;
    sums[MD_TALLY_VIRIAL] = sums[MD_TALLY_XX] + sums[MD_TALLY_YY] + sums[MD_TALLY_ZZ];
#pragma unroll
    for (int c = 0; c < MD_TALLY_COLUMNS; c++)
        if (c < a.tally_columns) a.tally.data[i + c * a.tally.any.stride[1]] = sums[c];
}

template <bool DRIFT>
static __global__ void __launch_bounds__(BLOCK) step(const MdNativeStep a, int atoms) {
    const int i = own_atom();
    if (i >= atoms) return;
    MdPosition *x = a.x + 4L * i;
    MdVelocity *v = a.v + i;
    const MdForce *f = a.f + i;
    const double3 from = make_double3(x[0], x[1], x[2]);
    const double half_kick = a.half_kick[(int)x[MD_TYPE_COLUMN]];
    const double vx = v[0] + half_kick * f[0];
    const double vy = v[a.v_stride] + half_kick * f[a.f_stride];
    const double vz = v[2 * a.v_stride] + half_kick * f[2 * a.f_stride];
    v[0] = vx;
    v[a.v_stride] = vy;
    v[2 * a.v_stride] = vz;
    if (!DRIFT) return;
    x[0] = from.x + a.timestep * vx;
    x[1] = from.y + a.timestep * vy;
    x[2] = from.z + a.timestep * vz;
}

#define START(name, ...)                     \
    PORT_BY_HAND(name, exec, launch, args) { \
        start(__VA_ARGS__, exec, launch);    \
    }

#elif PORT_ON_GPU

/* variants.c keeps this engine off GPUs that have another language. */
#define START(name, ...)                                       \
    PORT_BY_HAND(name, exec, launch, args) {                   \
        base_die("%s is written in CUDA only", launch->label); \
    }

#endif

#if PORT_ON_GPU
START(md_native_build, build)
START(md_native_full, force<false>)
START(md_native_half, force<true>)
START(md_native_tally, tally)
START(md_native_kick_drift, step<true>)
START(md_native_kick, step<false>)
#endif
