"""Motion capture input: BVH parsing, retargeting to the SMPL skeleton, storage and augmentation."""
