/* Images and samplers. */

static size_t image_number(cl_mem image, cl_image_info name) { return ASK(size_t, clGetImageInfo, image, name); }

static bool has_layered_rows(cl_mem image)
{
    return ASK(cl_uint, clGetMemObjectInfo, image, CL_MEM_TYPE) == CL_MEM_OBJECT_IMAGE1D_ARRAY;
}

/* Pixels along an axis of origins and regions. */
static size_t extent(cl_mem image, int axis)
{
    static const cl_image_info sides[] = {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH};
    size_t layers = axis == (has_layered_rows(image) ? 1 : 2) ? image_number(image, CL_IMAGE_ARRAY_SIZE) : 0;
    size_t length = layers ? layers : image_number(image, sides[axis]);
    return length ? length : 1;
}

static void covers(cl_mem image, Origin origin, Region region)
{
    for (int axis = 0; axis < 3 && region[0] && region[1] && region[2]; axis++) {
        spans(extent(image, axis), origin[axis], region[axis]);
    }
}

/* The bytes of a region in the host's memory, or in a buffer. */
static size_t bytes_in(cl_mem image, Region region, size_t row, size_t slice)
{
    size_t width = times(region[0], image_number(image, CL_IMAGE_ELEMENT_SIZE));
    row = has_layered_rows(image) && slice > row ? slice : row;
    return end_of(TRIPLE(0), TRIPLE(width, region[1], region[2]), row, slice);
}

static void cl_create_image(cl_context context, cl_bitfield flags, cl_image_format format, cl_image_desc desc,
    Bytes data)
{
    /* As the extension does, this clears the fields that the type has no use for. */
    cl_uint type = desc.image_type;
    bool is_3d = type == CL_MEM_OBJECT_IMAGE3D;
    if (!is_3d && type != CL_MEM_OBJECT_IMAGE2D && type != CL_MEM_OBJECT_IMAGE2D_ARRAY) desc.image_height = 0;
    if (type != CL_MEM_OBJECT_IMAGE1D_ARRAY && type != CL_MEM_OBJECT_IMAGE2D_ARRAY) desc.image_array_size = 0;
    if (!is_3d) desc.image_depth = 0;
    /* C takes pitches only with a pointer. */
    bool has_pitches = desc.image_row_pitch || desc.image_slice_pitch;
    if (has_pitches && !desc.buffer && !(flags & CL_MEM_USE_HOST_PTR)) flags |= CL_MEM_COPY_HOST_PTR;
    /* The size of a pixel is not known yet, so zeros are given for the largest. */
    size_t row = plus(desc.image_row_pitch, times(desc.image_width, 16));
    size_t slice = plus(desc.image_slice_pitch, times(row, plus(desc.image_height, 1)));
    void *start = initial_data(&flags, data, times(slice, plus(desc.image_depth | desc.image_array_size, 1)));

    cl_mem image = made(MEMORY, clCreateImage(context, flags, &format, &desc, start, &error));
    Region all = TRIPLE(extent(image, 0), extent(image, 1), extent(image, 2));
    if (desc.buffer) spans(size_of(desc.buffer), 0, bytes_in(image, all, desc.image_row_pitch, 0));
    if (ASK(cl_bitfield, clGetMemObjectInfo, image, CL_MEM_FLAGS) & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) {
        return;
    }
    void *target = host(bytes_in(image, all, 0, 0));
    accepted(clEnqueueReadImage(plain_queue(context), image, CL_TRUE, TRIPLE(0), all, 0, 0, target, 0, NULL, NULL));
}

static void cl_get_supported_image_formats(cl_context context, cl_bitfield flags, cl_uint image_type)
{
    accepted(clGetSupportedImageFormats(context, flags, image_type, 0, NULL, &(cl_uint){0}));
}

static void cl_get_image_info(cl_mem image, cl_uint name) { accepted(clGetImageInfo(image, QUERY(CL_IMAGE_WIDTH))); }

static void cl_enqueue_read_image(cl_command_queue command_queue, cl_mem image, Origin origin, Region region,
    size_t row_pitch, size_t slice_pitch, cl_bool blocking, Events wait_for)
{
    void *target = host(bytes_in(image, region, row_pitch, slice_pitch));
    accepted(clEnqueueReadImage(command_queue, image, blocking, origin, region, row_pitch, slice_pitch, target, ORDER));
    covers(image, origin, region);
    if (bytes_in(image, region, row_pitch, slice_pitch) < bytes_in(image, region, 0, 0)) {
        verdict("corrupts", "the pitches put pixels on top of each other");
    }
}

static void cl_enqueue_write_image(cl_command_queue command_queue, cl_mem image, Bytes data, Origin origin,
    Region region, size_t row_pitch, size_t slice_pitch, cl_bool blocking, Events wait_for)
{
    accepted(clEnqueueWriteImage(command_queue, image, blocking, origin, region, row_pitch, slice_pitch, data.start,
        ORDER));
    covers(image, origin, region);
    spans(data.size, 0, bytes_in(image, region, row_pitch, slice_pitch));
}

/* The fuzzer's only colour is four zeros. */
static void cl_enqueue_fill_image(cl_command_queue command_queue, cl_mem image, Origin origin, Region region,
    Events wait_for)
{
    accepted(clEnqueueFillImage(command_queue, image, host(sizeof(cl_int4)), origin, region, ORDER));
    covers(image, origin, region);
}

static void cl_enqueue_copy_image(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image, Origin src_origin,
    Origin dst_origin, Region region, Events wait_for)
{
    accepted(clEnqueueCopyImage(command_queue, src_image, dst_image, src_origin, dst_origin, region, ORDER));
    covers(src_image, src_origin, region);
    covers(dst_image, dst_origin, region);
}

static void cl_enqueue_copy_image_to_buffer(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_buffer,
    Origin src_origin, Region region, size_t dst_offset, Events wait_for)
{
    accepted(clEnqueueCopyImageToBuffer(command_queue, src_image, dst_buffer, src_origin, region, dst_offset, ORDER));
    covers(src_image, src_origin, region);
    writes(dst_buffer, dst_offset, bytes_in(src_image, region, 0, 0));
}

static void cl_enqueue_copy_buffer_to_image(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_image,
    size_t src_offset, Origin dst_origin, Region region, Events wait_for)
{
    accepted(clEnqueueCopyBufferToImage(command_queue, src_buffer, dst_image, src_offset, dst_origin, region, ORDER));
    covers(dst_image, dst_origin, region);
    spans(size_of(src_buffer), src_offset, bytes_in(dst_image, region, 0, 0));
}

static void cl_enqueue_map_image(cl_command_queue command_queue, cl_mem image, cl_bitfield flags, Origin origin,
    Region region, cl_bool blocking, Events wait_for)
{
    size_t row = 0, slice = 0;
    void *start = clEnqueueMapImage(command_queue, image, blocking, flags, origin, region, &row, &slice, ORDER, &error);
    accepted(error);
    use_and_unmap(command_queue, image, start, bytes_in(image, region, row, slice));
    covers(image, origin, region);
}

static void cl_create_sampler(cl_context context, cl_bool normalized_coords, cl_uint addressing_mode,
    cl_uint filter_mode)
{
    made(SAMPLER, clCreateSampler(context, normalized_coords, addressing_mode, filter_mode, &error));
}
